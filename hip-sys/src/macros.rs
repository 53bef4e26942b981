//! The macros that the generated files are written in.

/// Declares functions that are looked up on first use. `since` is the oldest ROCm to call one on.
#[doc(hidden)]
#[macro_export]
macro_rules! c_functions {
    (
        in $library:ident;
        $(
            $(#[$doc:meta])*
            $vis:vis fn $name:ident($($param:ident: $ty:ty),*) -> $returns:ty
            $(, since($major:literal, $minor:literal))?;
        )*
    ) => {$(
        $(#[$doc])*
        ///
        /// # Safety
        /// The arguments meet the C function's requirements.
        #[inline]
        #[allow(clippy::too_many_arguments)]
        $vis unsafe fn $name($($param: $ty),*) -> Result<$returns, $crate::Error> {
            type Function = unsafe extern "C" fn($($ty),*) -> $returns;
            static SYMBOL: $crate::Symbol =
                $crate::Symbol::new($crate::Library::$library, stringify!($name))
                    $(.since($major, $minor))?;
            match SYMBOL.address() {
                // SAFETY: the headers give the symbol this type on every release that `SYMBOL`
                // accepts, its library is never unloaded, and the caller vouches for the arguments.
                Ok(address) => Ok(unsafe {
                    ::core::mem::transmute::<*mut ::core::ffi::c_void, Function>(address)($($param),*)
                }),
                Err(error) => Err(error),
            }
        }
    )*};
}

/// Declares C enums as integer newtypes, which print as their variants' names.
#[doc(hidden)]
#[macro_export]
macro_rules! c_enums {
    ($($name:ident: $repr:ty { $($variant:ident = $value:literal,)* })*) => {$(
        #[repr(transparent)]
        #[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
        pub struct $name(pub $repr);

        impl $name {
            $(pub const $variant: Self = Self($value);)*
        }

        impl ::core::fmt::Debug for $name {
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                #[allow(unreachable_patterns, reason = "some values have two names")]
                match self.0 {
                    $($value => f.write_str(stringify!($variant)),)*
                    unknown => write!(f, "{}({unknown})", stringify!($name)),
                }
            }
        }
    )*};
}

/// Declares C structs and unions, and checks each against the C compiler's size and alignment.
#[doc(hidden)]
#[macro_export]
macro_rules! c_records {
    (@opaque $name:ident {}) => {
        #[repr(C)]
        pub struct $name {
            _private: [u8; 0],
        }
    };
    (@flags $name:ident { $($flag:ident,)* }) => {
        /// One-bit fields, the first in the lowest bit.
        #[repr(transparent)]
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        pub struct $name(pub u32);

        const _: () = {
            enum Bit { $($flag),* }
            impl $name {
                $(pub const fn $flag(self) -> bool {
                    self.0 & (1 << Bit::$flag as u32) != 0
                })*
            }
        };
    };
    (@struct $name:ident $layout:tt { $($field:ident: $ty:ty,)* }) => {
        #[repr(C)]
        #[derive(Clone, Copy, Debug)]
        pub struct $name { $(pub $field: $ty),* }

        $crate::c_records!(@plain $name $layout);
    };
    (@union $name:ident $layout:tt { $($field:ident: $ty:ty,)* }) => {
        #[repr(C)]
        #[derive(Clone, Copy)]
        pub union $name { $(pub $field: $ty),* }

        impl ::core::fmt::Debug for $name {
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                f.debug_struct(stringify!($name)).finish_non_exhaustive()
            }
        }

        $crate::c_records!(@plain $name $layout);
    };
    (@plain $name:ident (size = $size:literal, align = $align:literal)) => {
        impl Default for $name {
            #[inline]
            fn default() -> Self {
                // SAFETY: every field is made of numbers, raw pointers and optional callbacks.
                unsafe { ::core::mem::zeroed() }
            }
        }

        #[cfg(target_pointer_width = "64")]
        const _: () = assert!(size_of::<$name>() == $size && align_of::<$name>() == $align);
    };
    ($($kind:ident $name:ident $(($($layout:tt)*))? { $($body:tt)* })*) => {
        $($crate::c_records!(@$kind $name $(($($layout)*))? { $($body)* });)*
    };
}

//! Kernel signatures as Rust types, and the arguments that fit them.

use std::ffi::c_void;
use std::marker::PhantomData;
use std::ptr;

use bytemuck::Pod;
use smallvec::SmallVec;

use crate::{Access, DeviceBuffer, DevicePtr, ManagedBuffer, ParamKind, View, ViewMut};

/// A `const T*` parameter. Its argument is `&buffer` or a [`View`].
///
/// `None::<View<T>>` passes null, and a [`DevicePtr`] passes an address that nothing tracks.
#[derive(Debug)]
pub struct In<T>(PhantomData<fn() -> T>);

/// A `T*` parameter. Its argument is `&mut buffer` or a [`ViewMut`].
///
/// `None::<ViewMut<T>>` passes null, and a [`DevicePtr`] passes an address that nothing tracks.
#[derive(Debug)]
pub struct InOut<T>(PhantomData<fn() -> T>);

/// One parameter of a kernel: [`In`], [`InOut`], or any [`Pod`] type, passed by value.
pub trait Param: sealed::Param {}

/// A kernel's signature: a tuple of up to 32 [`Param`]s.
pub trait Params: sealed::Params {}

/// An argument for the parameter `P`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an argument for a kernel parameter of type `{P}`",
    note = "`In<T>` takes `&buffer`, `InOut<T>` takes `&mut buffer`, and other types take a value"
)]
pub trait Arg<P: Param>: sealed::Arg<P> {}

/// A tuple with an [`Arg`] for each parameter of `P`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` are not the arguments of a kernel that takes `{P}`"
)]
pub trait Args<P: Params>: sealed::Args<P> {}

/// Room on the stack for a module and the most arguments.
pub(super) type Accesses<'a> = SmallVec<[Access<'a>; 36]>;

pub(super) mod sealed {
    use super::{Access, Accesses, ParamKind, c_void};

    pub trait Param {
        /// What the kernel receives.
        type Raw: Copy + Send + 'static;
        const KIND: ParamKind;
    }

    pub trait Params {
        type Raw: Copy + Send + 'static;
        /// Each parameter's kind, size and Rust name.
        fn describe() -> Vec<(ParamKind, usize, &'static str)>;
        fn addresses(raw: &Self::Raw) -> impl AsRef<[*const c_void]>;
    }

    pub trait Arg<P: Param> {
        fn lower(&self) -> (P::Raw, Option<Access<'_>>);
    }

    pub trait Args<P: Params> {
        fn lower_all<'a>(&'a self, accesses: &mut Accesses<'a>) -> P::Raw;
    }
}

impl<T: Pod + Send> Param for T {}
impl<T: Pod + Send> sealed::Param for T {
    type Raw = T;
    const KIND: ParamKind = ParamKind::Value;
}

impl<T: Pod + Send> Arg<T> for T {}
impl<T: Pod + Send> sealed::Arg<T> for T {
    #[inline]
    fn lower(&self) -> (T, Option<Access<'_>>) {
        (*self, None)
    }
}

macro_rules! pointer_param {
    ($param:ident, writes: $writes:literal, $($arg:ty => |$this:ident| $view:expr),* $(,)?) => {
        impl<T: Pod> Param for $param<T> {}
        impl<T: Pod> sealed::Param for $param<T> {
            type Raw = DevicePtr<T>;
            const KIND: ParamKind = ParamKind::Pointer;
        }

        impl<T: Pod> Arg<$param<T>> for DevicePtr<T> {}
        impl<T: Pod> sealed::Arg<$param<T>> for DevicePtr<T> {
            #[inline]
            fn lower(&self) -> (DevicePtr<T>, Option<Access<'_>>) {
                (*self, None)
            }
        }

        impl<T: Pod, A: Arg<$param<T>>> Arg<$param<T>> for Option<A> {}
        impl<T: Pod, A: Arg<$param<T>>> sealed::Arg<$param<T>> for Option<A> {
            #[inline]
            fn lower(&self) -> (DevicePtr<T>, Option<Access<'_>>) {
                self.as_ref().map_or((DevicePtr::new(ptr::null_mut()), None), A::lower)
            }
        }

        $(
            impl<T: Pod> Arg<$param<T>> for $arg {}
            impl<T: Pod> sealed::Arg<$param<T>> for $arg {
                #[inline]
                fn lower(&self) -> (DevicePtr<T>, Option<Access<'_>>) {
                    let $this = self;
                    let view: View<'_, T> = $view;
                    (view.ptr(), Some(Access { writes: $writes, ..view.access() }))
                }
            }
        )*
    };
}

pointer_param!(In, writes: false,
    &DeviceBuffer<T> => |buffer| buffer.view(),
    &ManagedBuffer<T> => |buffer| buffer.view(),
    View<'_, T> => |view| *view,
    &View<'_, T> => |view| **view,
    &ViewMut<'_, T> => |view| view.view(),
);

pointer_param!(InOut, writes: true,
    &mut DeviceBuffer<T> => |buffer| buffer.view(),
    &mut ManagedBuffer<T> => |buffer| buffer.view(),
    ViewMut<'_, T> => |view| view.view(),
    &mut ViewMut<'_, T> => |view| view.view(),
);

/// Implements the traits for the tuple of each prefix of the list.
macro_rules! tuples {
    (@impl $(($P:ident $A:ident $index:tt))*) => {
        impl<$($P: Param),*> Params for ($($P,)*) {}
        impl<$($P: Param),*> sealed::Params for ($($P,)*) {
            type Raw = ($($P::Raw,)*);

            fn describe() -> Vec<(ParamKind, usize, &'static str)> {
                vec![$(($P::KIND, size_of::<$P::Raw>(), std::any::type_name::<$P>())),*]
            }

            #[inline]
            fn addresses(_raw: &Self::Raw) -> impl AsRef<[*const c_void]> {
                [$(ptr::from_ref(&_raw.$index).cast()),*]
            }
        }

        impl<$($P: Param, $A: Arg<$P>),*> Args<($($P,)*)> for ($($A,)*) {}
        impl<$($P: Param, $A: Arg<$P>),*> sealed::Args<($($P,)*)> for ($($A,)*) {
            #[inline]
            #[allow(clippy::unused_unit, reason = "the empty tuple is one of the prefixes")]
            fn lower_all<'a>(&'a self, _accesses: &mut Accesses<'a>) -> ($($P::Raw,)*) {
                ($(note(self.$index.lower(), _accesses),)*)
            }
        }
    };
    ([$($done:tt)*] $($next:tt $($rest:tt)*)?) => {
        tuples!(@impl $($done)*);
        tuples!(@more [$($done)*] $($next $($rest)*)?);
    };
    (@more [$($done:tt)*]) => {};
    (@more [$($done:tt)*] $next:tt $($rest:tt)*) => {
        tuples!([$($done)* $next] $($rest)*);
    };
}

#[inline]
fn note<'a, R>((raw, access): (R, Option<Access<'a>>), accesses: &mut Accesses<'a>) -> R {
    if let Some(access) = access {
        accesses.push(access);
    }
    raw
}

tuples!([]
    (P0 A0 0) (P1 A1 1) (P2 A2 2) (P3 A3 3) (P4 A4 4) (P5 A5 5) (P6 A6 6) (P7 A7 7)
    (P8 A8 8) (P9 A9 9) (P10 A10 10) (P11 A11 11) (P12 A12 12) (P13 A13 13) (P14 A14 14)
    (P15 A15 15) (P16 A16 16) (P17 A17 17) (P18 A18 18) (P19 A19 19) (P20 A20 20) (P21 A21 21)
    (P22 A22 22) (P23 A23 23) (P24 A24 24) (P25 A25 25) (P26 A26 26) (P27 A27 27) (P28 A28 28)
    (P29 A29 29) (P30 A30 30) (P31 A31 31)
);

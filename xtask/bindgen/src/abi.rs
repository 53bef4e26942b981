//! Finds where two sets of headers disagree about a call.

use crate::api::{Api, Item, Member, Signature, Type};

/// Enum variants that count or end a list, and so move whenever one is added.
const MARKERS: [&str; 7] = [
    "hipErrorTbd",
    "hipGraphNodeTypeCount",
    "hipJitOptionNumOptions",
    "hipLimitRange",
    "HIPRTC_JIT_NUM_INPUT_TYPES",
    "HIPRTC_JIT_NUM_LEGACY_INPUT_TYPES",
    "HIPRTC_JIT_NUM_OPTIONS",
];

/// `Err` says what differs.
type Agreement = Result<(), String>;

/// Compares the headers that the bindings are made from with another set.
pub struct Comparison<'a> {
    pub ours: &'a Api,
    pub theirs: &'a Api,
}

impl Comparison<'_> {
    /// Whether a call made by our declaration means the same under theirs. Names, signedness and
    /// `const` do not count; widths, layouts and enum values do, behind pointers too.
    pub fn signatures(&self, ours: &Signature, theirs: &Signature) -> Agreement {
        if ours.params.len() != theirs.params.len() {
            return Err(format!("it takes {} parameters", theirs.params.len()));
        }
        let mut pairs = ours.params.iter().zip(&theirs.params);
        pairs.try_for_each(|(ours, theirs)| self.types(&ours.ty, &theirs.ty))?;
        self.types(&ours.returns, &theirs.returns)
    }

    pub fn types(&self, ours: &Type, theirs: &Type) -> Agreement {
        match (self.ours.resolve(ours), self.theirs.resolve(theirs)) {
            (Type::Unit, Type::Unit) => Ok(()),
            (Type::Pointer { to: a, .. }, Type::Pointer { to: b, .. }) => self.types(&a, &b),
            (Type::Array(a, n), Type::Array(b, m)) if n == m => self.types(&a, &b),
            (Type::Callback(a), Type::Callback(b)) => self.signatures(&a, &b),
            (Type::Named(a), Type::Named(b)) => self.named(&a, &b),
            _ => Err("a parameter has another type".to_owned()),
        }
    }

    fn named(&self, ours: &str, theirs: &str) -> Agreement {
        match (self.ours.items.get(ours), self.theirs.items.get(theirs)) {
            // A handle is only ever passed back, whatever an old header showed of its inside.
            (Some(Item::Opaque), Some(Item::Opaque | Item::Record { .. })) => Ok(()),
            (Some(Item::Flags(a)), Some(Item::Flags(b))) if a == b => Ok(()),
            (Some(Item::Enum { variants: a, .. }), Some(Item::Enum { variants: b, .. })) => {
                let moved = |(name, value): &(String, i64)| {
                    // An old variant may live on as a macro for its successor.
                    let successor = match self.ours.items.get(name) {
                        Some(Item::Constant { value, .. }) => value.rsplit("::").next(),
                        _ => Some(name.as_str()),
                    };
                    !MARKERS.contains(&name.as_str())
                        && a.iter().any(|(ours, n)| Some(ours.as_str()) == successor && n != value)
                };
                match b.iter().find(|variant| moved(variant)) {
                    Some((name, _)) => Err(format!("`{name}` has another value")),
                    None => Ok(()),
                }
            }
            (Some(Item::Record { union, fields: a }), Some(Item::Record { fields: b, .. })) => {
                let (layout, other) = (&self.ours.layouts[ours], &self.theirs.layouts[theirs]);
                let outer = ours.split("__bindgen").next().unwrap_or(ours);
                let same_order = *union || (a.len() == b.len() && !reordered(a, b));
                if !same_order || layout.size != other.size {
                    return Err(format!("`{outer}` has another layout"));
                }
                a.iter().enumerate().try_for_each(|(index, field)| {
                    let namesake = b.iter().find(|other| other.name == field.name);
                    let counterpart = if *union { namesake } else { b.get(index) };
                    counterpart.map_or(Ok(()), |other| self.types(&field.ty, &other.ty))
                })
            }
            // A field that gained or lost a second name.
            (Some(Item::Record { union: true, fields }), _) => fields
                .iter()
                .try_for_each(|field| self.types(&field.ty, &Type::Named(theirs.into()))),
            (_, Some(Item::Record { union: true, fields })) => {
                fields.iter().try_for_each(|field| self.types(&Type::Named(ours.into()), &field.ty))
            }
            _ if scalar(self.ours, ours) == scalar(self.theirs, theirs) => Ok(()),
            _ => Err(format!("it takes `{theirs}` for `{ours}`")),
        }
    }
}

fn reordered(ours: &[Member], theirs: &[Member]) -> bool {
    let position = |name: &str| theirs.iter().position(|field| field.name == name);
    ours.iter().enumerate().any(|(index, field)| position(&field.name).is_some_and(|i| i != index))
}

/// One name for all the scalars that are passed alike.
fn scalar<'a>(api: &'a Api, name: &'a str) -> &'a str {
    match (api.items.get(name), name) {
        (Some(Item::Enum { repr, .. }), _) => scalar(api, repr),
        (_, "c_char" | "c_schar" | "c_uchar" | "i8" | "u8") => "8 bits",
        (_, "c_short" | "c_ushort" | "i16" | "u16") => "16 bits",
        (_, "c_int" | "c_uint" | "i32" | "u32") => "32 bits",
        (_, "c_longlong" | "c_ulonglong" | "i64" | "u64" | "isize" | "usize") => "64 bits",
        _ => name,
    }
}

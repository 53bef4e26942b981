//! What one release's headers declare.

use std::collections::BTreeMap;

/// A C type, in the terms of its Rust binding.
#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    Unit,
    Named(String),
    Pointer { mutable: bool, to: Box<Type> },
    Array(Box<Type>, usize),
    Callback(Box<Signature>),
}

/// A parameter, or a field of a struct or union.
#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    pub name: String,
    pub ty: Type,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Signature {
    pub params: Vec<Member>,
    pub returns: Type,
}

#[derive(Clone, Debug)]
pub enum Item {
    Constant {
        ty: String,
        value: String,
    },
    Alias(Type),
    /// Another name for an enum or a function.
    Rename(String),
    Enum {
        repr: String,
        variants: Vec<(String, i64)>,
    },
    Opaque,
    Record {
        union: bool,
        fields: Vec<Member>,
    },
    /// A struct of one-bit fields.
    Flags(Vec<String>),
    Function(Signature),
}

/// How the C compiler lays a record out, in bytes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Layout {
    pub size: usize,
    pub align: usize,
    pub offsets: Vec<usize>,
}

#[derive(Default)]
pub struct Api {
    pub items: BTreeMap<String, Item>,
    pub layouts: BTreeMap<String, Layout>,
}

impl Api {
    pub fn functions(&self) -> impl Iterator<Item = (&str, &Signature)> {
        self.items.iter().filter_map(|(name, item)| match item {
            Item::Function(signature) => Some((name.as_str(), signature)),
            _ => None,
        })
    }

    /// The type behind any number of typedefs.
    pub fn resolve(&self, ty: &Type) -> Type {
        let Type::Named(name) = ty else { return ty.clone() };
        match self.items.get(name) {
            Some(Item::Alias(target)) => self.resolve(target),
            Some(Item::Rename(target)) => self.resolve(&Type::Named(target.clone())),
            _ => ty.clone(),
        }
    }

    /// The enum that has this variant.
    pub fn enum_of(&self, variant: &str) -> Option<&str> {
        self.items.iter().find_map(|(name, item)| match item {
            Item::Enum { variants, .. } if variants.iter().any(|(v, _)| v == variant) => {
                Some(name.as_str())
            }
            _ => None,
        })
    }
}

//! The types of kernel parameters, as the compiler described them.

use std::collections::BTreeSet;

use crate::read::{Member, Record};

/// What a kernel takes in one position.
pub(crate) struct Parameter {
    pub name: String,
    pub passing: Passing,
    pub ty: Type,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Passing {
    Value,
    In,
    InOut,
}

#[derive(Clone, PartialEq)]
pub(crate) enum Type {
    /// The Rust name of a number, and its size.
    Number(String, usize),
    Array(Box<Type>, usize),
    Struct(Struct),
}

#[derive(Clone, PartialEq)]
pub(crate) struct Struct {
    pub cpp_name: String,
    pub is_template: bool,
    pub size: usize,
    pub align: usize,
    pub fields: Vec<Field>,
}

#[derive(Clone, PartialEq)]
pub(crate) struct Field {
    pub name: String,
    pub offset: usize,
    pub ty: Type,
}

impl Type {
    pub fn size(&self) -> usize {
        match self {
            Self::Number(_, size) => *size,
            Self::Array(element, count) => element.size() * count,
            Self::Struct(record) => record.size,
        }
    }

    /// The alignment in Rust, where a vector type is only an array.
    pub fn align(&self) -> usize {
        match self {
            Self::Number(_, size) => *size,
            Self::Array(element, _) => element.align(),
            Self::Struct(record) => record.align,
        }
    }
}

/// Reads the text that include/describe.h writes.
pub(crate) struct Description<'a> {
    pub rest: &'a str,
    pub records: &'a [Record<'a>],
    /// The records that have been met.
    pub used: BTreeSet<usize>,
}

impl Description<'_> {
    /// Reads one kernel's parameters. The error is the name of one that Rust cannot pass.
    pub fn kernel(&mut self, members: &[Member<'_>]) -> Result<Vec<Parameter>, String> {
        let mut parameters = Vec::new();
        while !self.take(';') {
            let member = members.get(parameters.len());
            let unnamed = || format!("parameter_{}", parameters.len() + 1);
            let name = member.and_then(|member| member.name).map_or_else(unnamed, str::to_owned);
            let passing = match () {
                () if self.take('r') => Passing::In,
                () if self.take('w') => Passing::InOut,
                () => Passing::Value,
            };
            let Some(ty) = self.ty(member.is_some_and(|member| member.is_size)) else {
                return Err(name);
            };
            parameters.push(Parameter { name, passing, ty });
        }
        Ok(parameters)
    }

    fn take(&mut self, tag: char) -> bool {
        self.rest.strip_prefix(tag).map(|rest| self.rest = rest).is_some()
    }

    fn number(&mut self) -> Option<usize> {
        let (digits, rest) = self.rest.split_once(',')?;
        self.rest = rest;
        digits.parse().ok()
    }

    fn ty(&mut self, is_size: bool) -> Option<Type> {
        let tag = "iufbpas".chars().find(|&tag| self.take(tag))?;
        let number = self.number()?;
        let named = |name: &str| Some(Type::Number(name.to_owned(), number));
        match tag {
            'a' => Some(Type::Array(Box::new(self.ty(is_size)?), number)),
            's' => self.record(number).map(Type::Struct),
            'b' => named("bf16"),
            'p' => named("usize"),
            'i' | 'u' if is_size => named(&format!("{tag}size")),
            _ => named(&format!("{tag}{}", number * 8)),
        }
    }

    fn record(&mut self, index: usize) -> Option<Struct> {
        let record = self.records.get(index)?;
        self.used.insert(index);
        let (size, align) = (self.number()?, self.number()?);
        let mut fields = Vec::new();
        for member in &record.fields {
            let (name, offset) = (member.name?.to_owned(), self.number()?);
            fields.push(Field { name, offset, ty: self.ty(member.is_size)? });
        }
        let (cpp_name, is_template) = (record.path.clone(), record.template.is_some());
        Some(Struct { cpp_name, is_template, size, align, fields })
    }
}

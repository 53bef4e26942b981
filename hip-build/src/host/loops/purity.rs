//! Which expressions give a thread the same value whenever they are evaluated.

use std::collections::HashSet;

use super::Writer;
use super::linear::Slope;
use crate::read::Syntax;

/// A variable that later regions may use.
pub(super) struct Variable<'a> {
    pub name: &'a str,
    /// How far its value is fixed, if at all.
    pub purity: Option<Purity>,
    pub slope: Slope,
    /// What a region starts with to have it, unless it is declared around the loops.
    pub restore: String,
    /// The names in its declaration.
    pub uses: HashSet<&'a str>,
}

impl<'a> Variable<'a> {
    /// One that is declared around the loops. Unless it `is_fixed`, it is not pure to read.
    pub fn outside(name: &'a str, is_fixed: bool) -> Self {
        let purity = is_fixed.then_some(Purity::Early);
        Self { name, purity, slope: Slope::Zero, restore: String::new(), uses: HashSet::new() }
    }
}

/// In rising order of demands on where an expression can be evaluated.
#[derive(Clone, Copy, PartialEq, PartialOrd, Eq, Ord)]
pub(super) enum Purity {
    /// The same for all threads, and harmless to evaluate early.
    Early,
    /// The same for all threads, but it may divide by zero if no thread would have come to it.
    Uniform,
    /// It depends on the thread's index.
    PerThread,
}

/// An expression that reads no memory and changes nothing.
pub(super) struct Pure {
    pub purity: Purity,
    /// Has the compiler confirm that its operands are constant numbers and pointers.
    pub proof: String,
}

impl Writer<'_> {
    pub fn pure(&self, expression: Syntax<'_>) -> Option<Pure> {
        let mut operands = Vec::new();
        let purity = self.purity(expression, &mut operands)?;
        let assertion =
            |operand: &&str| format!("static_assert(hip_host::is_fixed<decltype(({operand}))>);");
        Some(Pure { purity, proof: operands.iter().map(assertion).collect() })
    }

    fn purity<'s>(&self, node: Syntax<'s>, operands: &mut Vec<&'s str>) -> Option<Purity> {
        let facts = &self.file.facts;
        let mut all = |parts: Vec<Syntax<'s>>| {
            parts
                .into_iter()
                .try_fold(Purity::Early, |most, part| Some(most.max(self.purity(part, operands)?)))
        };
        let is_plain_type = |ty: Syntax<'_>| {
            ty.text().trim_end().ends_with('*')
                || matches!(ty.children()[..], [inner] if facts.is_number(inner))
        };
        match node.kind() {
            "number_literal" | "char_literal" | "true" | "false" | "null" => Some(Purity::Early),
            "parenthesized_expression" | "unary_expression" | "conditional_expression" => {
                all(node.children())
            }
            "binary_expression" => {
                let divisor = node.field("right")?.without_parentheses();
                let is_safe = !matches!(node.field_text("operator"), "/" | "%")
                    || divisor.is("number_literal")
                        && divisor.text().starts_with(|c| ('1'..='9').contains(&c));
                Some(all(node.children())?.max(if is_safe {
                    Purity::Early
                } else {
                    Purity::Uniform
                }))
            }
            "cast_expression" if is_plain_type(node.field("type")?) => {
                all(vec![node.field("value")?])
            }
            "call_expression" => {
                let callee = node.field("function")?;
                let is_cast = matches!(callee.last_name(), "static_cast" | "reinterpret_cast")
                    && callee.field("arguments")?.children().into_iter().all(is_plain_type);
                let is_built_in = matches!(callee.text(), "min" | "max" | "abs")
                    && !facts.functions.contains(callee.text())
                    && self.variable(callee.text()).is_none();
                (is_cast || is_built_in || facts.is_number(callee)).then_some(())?;
                all(node.field("arguments")?.children())
            }
            "pointer_expression" => {
                let element = node.addressed().filter(|place| place.is("subscript_expression"))?;
                all([element.field("argument")?]
                    .into_iter()
                    .chain(element.field("indices")?.children())
                    .collect())
            }
            "sizeof_expression" => node
                .names()
                .all(|name| {
                    self.variable(name).is_none_or(|v| v.restore.is_empty() && v.purity.is_some())
                })
                .then_some(Purity::Early),
            "identifier" | "qualified_identifier" | "field_expression" => {
                let mut root = node;
                while root.is("field_expression") {
                    root = root.field("argument").filter(|_| root.field_text("operator") == ".")?;
                }
                match root.text() {
                    "threadIdx" => return (root != node).then_some(Purity::PerThread),
                    "blockIdx" | "blockDim" | "gridDim" => {
                        return (root != node).then_some(Purity::Early);
                    }
                    _ => operands.push(node.text()),
                }
                match (root.kind(), self.variable(root.text())) {
                    ("identifier", Some(variable)) => variable.purity,
                    ("identifier" | "qualified_identifier", _) => {
                        (!facts.mutable_globals.contains(root.last_name())).then_some(Purity::Early)
                    }
                    _ => None,
                }
            }
            _ => None,
        }
    }
}

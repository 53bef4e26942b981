//! Finds the code that may count on a wavefront's lanes running in step.
//!
//! Old reductions and scans leave out their last barriers, and pass data between lanes through
//! `volatile` shared memory. On the host the lanes meet before each such access, which takes fibers.

use std::collections::HashSet;

use super::reach::Reach;
use super::shared::is_shared;
use crate::read::{Outline, Syntax};

/// The expressions that access `volatile` memory, in the functions that may have shared memory.
pub(super) fn accesses(outline: &Outline<'_>) -> HashSet<usize> {
    let mut found = HashSet::new();
    if !outline.items.iter().flat_map(|item| item.descendants()).any(is_shared) {
        return found;
    }
    let sharing = Reach::new(outline, is_shared);
    let mut of_file = Volatile::default();
    for &item in &outline.items {
        let outside_functions = item.walk(|node| !node.is("compound_statement"));
        outside_functions
            .filter(|node| !node.is("parameter_declaration"))
            .for_each(|node| of_file.note(node));
        if outline
            .kernels
            .iter()
            .any(|kernel| kernel.item == item && !sharing.is_reached_by(kernel))
        {
            continue;
        }
        let mut volatile = of_file.clone();
        for node in item.descendants() {
            volatile.note(node);
            found.extend(volatile.is_accessed_by(node).then(|| node.id()));
        }
    }
    found
}

#[derive(Clone, Default)]
struct Volatile<'a> {
    /// The variables, fields, functions and types that were declared with the word.
    names: HashSet<&'a str>,
    /// Those that are shared variables in themselves, and not arrays or pointers.
    scalars: HashSet<&'a str>,
}

impl<'a> Volatile<'a> {
    fn note(&mut self, declaration: Syntax<'a>) {
        let Some(ty) = declaration.field("type") else { return };
        let source =
            if ty.text() == "auto" && declaration.is("declaration") { declaration } else { ty };
        if !declaration.has_word("volatile") && !self.is_named_in(source) {
            return;
        }
        self.names.extend(declaration.declared_names());
        self.names.extend(declaration.field("name").map(Syntax::text));
        let is_scalar = |declarator: &Syntax<'_>| match declarator.field("declarator") {
            Some(inner) => inner.is("reference_declarator"),
            None => is_shared(declaration) || declarator.is("reference_declarator"),
        };
        let scalars = declaration.fields("declarator").into_iter().filter(is_scalar);
        self.scalars.extend(scalars.filter_map(Syntax::declared_name).map(Syntax::text));
    }

    /// A struct with a volatile field is not volatile itself.
    fn is_named_in(&self, code: Syntax<'_>) -> bool {
        code.own_code().any(|node| {
            node.is("type_qualifier") && node.text() == "volatile"
                || node.is_name() && self.names.contains(node.text())
        })
    }

    fn is_accessed_by(&self, node: Syntax<'_>) -> bool {
        match node.kind() {
            "subscript_expression" | "pointer_expression" if node.addressed().is_none() => {
                node.field("argument").is_some_and(|memory| self.is_named_in(memory))
            }
            "field_expression" => self.is_named_in(node) && is_operand(node),
            "identifier" => self.scalars.contains(node.text()) && is_operand(node),
            _ => false,
        }
    }
}

/// Whether `node` stands where any other expression could.
fn is_operand(node: Syntax<'_>) -> bool {
    node.parent().is_some_and(|parent| match parent.kind() {
        "call_expression" | "lambda_expression" => false,
        "init_declarator" => parent.field("value") == Some(node),
        "condition_clause" | "return_statement" => true,
        "argument_list" | "subscript_argument_list" | "initializer_list" => true,
        kind => kind.ends_with("_expression"),
    })
}

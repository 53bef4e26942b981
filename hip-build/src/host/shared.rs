//! Gives `__shared__` variables their storage.
//!
//! A block runs on one thread of the processor, so they start out as `thread_local`. But every
//! thread of the program pays for such variables out of its stack. Those in functions therefore go
//! through `hip_host::shared`, which puts the large ones beside the dynamic shared memory.

use std::fmt::Write;

use super::edits::Edits;
use crate::read::{Expanded, Outline, Syntax};

pub(super) fn is_shared(node: Syntax<'_>) -> bool {
    node.is("declaration") && node.has_word("thread_local")
}

pub(super) fn place(outline: &Outline<'_>, expanded: &Expanded, edits: &mut Edits) {
    for &item in &outline.items {
        for declaration in item.descendants().filter(|&node| is_shared(node)) {
            if declaration.has_word("extern") {
                point_at_dynamic(declaration, declaration != item, edits);
                let scope = declaration.parent().filter(|_| declaration != item);
                let users = scope.map_or(outline.items.clone(), Syntax::children);
                keep_addresses(declaration, &users, edits);
            } else if let Some(code) = as_references(declaration) {
                let place = expanded.line_directive(declaration.end());
                edits.replace(declaration.range(), code + &place);
            }
        }
    }
}

/// Turns `extern __shared__ T name[];` into a pointer to the launch's shared memory.
fn point_at_dynamic(declaration: Syntax<'_>, in_function: bool, edits: &mut Edits) {
    for word in declaration.children() {
        if word.text() == "extern" || word.text() == "thread_local" && in_function {
            edits.replace(word.range(), "");
        }
    }
    for declarator in declaration.fields("declarator") {
        let array = declarator.layers().filter(|layer| layer.is("array_declarator")).last();
        let (Some(array), Some(name)) = (array, declarator.declared_name()) else { continue };
        if in_function {
            edits.replace(array.range(), format!("(*const {})", name.text()));
            edits.insert(declarator.end(), " = hip_host::DynamicShared()");
        } else {
            edits.replace(array.range(), format!("(*{})", name.text()));
        }
    }
}

/// `&name` was the address of the array, and must not become that of the pointer.
fn keep_addresses(declaration: Syntax<'_>, users: &[Syntax<'_>], edits: &mut Edits) {
    for name in declaration.declared_names() {
        let declares = |node: Syntax<'_>| node.declared_names().contains(&name);
        let hides = |scope: Syntax<'_>| {
            let parameters = scope.field("declarator").into_iter().flat_map(Syntax::descendants);
            parameters.chain(scope.children()).any(declares)
        };
        for node in users.iter().flat_map(|user| user.walk(|node| !hides(node))) {
            if let Some(array) = node.addressed().filter(|array| array.text() == name) {
                edits.replace(node.start()..array.start(), "");
            }
        }
    }
}

/// A function's static shared variables as references, if its code cannot tell the difference.
fn as_references(declaration: Syntax<'_>) -> Option<String> {
    let scope = declaration.parent().filter(|parent| parent.is("compound_statement"))?;
    let (declarators, names) = (declaration.fields("declarator"), declaration.declared_names());
    let can_tell = |node: Syntax<'_>| {
        let treats_locals_apart = match node.kind() {
            "lambda_expression" => !node.field("captures").is_some_and(|list| list.spells("[&]")),
            "field_declaration_list" | "decltype" => true,
            _ => false,
        };
        matches!(node.kind(), "labeled_statement" | "case_statement")
            && node.parent() == Some(scope)
            || treats_locals_apart && node.names().any(|name| names.contains(&name))
    };
    let first = declarators.first()?.start();
    let specifiers = declaration.children().into_iter().filter(|part| part.start() < first);
    let specifiers: Vec<_> =
        specifiers.filter(|part| !part.is("storage_class_specifier")).map(Syntax::text).collect();
    let specifiers = specifiers.join(" ");
    if declaration.has_error()
        || declaration.text().contains(['{', '='])
        || declaration.children().last() != declarators.last()
        || scope.descendants().any(can_tell)
    {
        return None;
    }
    let mut code = String::new();
    for declarator in declarators {
        let (name, holder) = (declarator.declared_name()?.text(), declarator.start());
        let _ = write!(
            code,
            "struct hip_shared_{holder} {{ {specifiers} {}; }}; \
             auto& {name} = hip_host::shared<hip_shared_{holder}>().{name}; ",
            declarator.text()
        );
    }
    Some(code)
}

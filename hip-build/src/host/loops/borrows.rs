//! Finds the code that may hold on to the address of a kernel's variable without showing it.
//!
//! A variable lives at another address in each region, or is copied into its slot. That is safe
//! while every pointer to it comes from a `&` or an array in the kernel's own text.

use crate::read::Syntax;

/// Whether `node` is code through which such an address may get out.
pub(super) fn may_borrow(node: Syntax<'_>) -> bool {
    match node.kind() {
        "field_declaration_list" => holds_reference(node) || may_point_into_itself(node),
        "function_definition" => leaks_reference(node),
        // The call may return a reference to one of its arguments.
        _ => node.addressed().is_some_and(|place| place.is("call_expression")),
    }
}

/// The layers of the declarators of a struct's data members.
fn data_layers(fields: Syntax<'_>) -> impl Iterator<Item = Syntax<'_>> {
    let members = fields.children().into_iter().filter(|member| member.is("field_declaration"));
    let declarators = members.flat_map(|member| member.fields("declarator"));
    declarators.filter(|declarator| !declarator.declares_function()).flat_map(Syntax::layers)
}

fn holds_reference(fields: Syntax<'_>) -> bool {
    data_layers(fields).any(|layer| layer.is("reference_declarator"))
}

/// Whether code that runs before the copy into the slot may store the address of a member.
fn may_point_into_itself(fields: Syntax<'_>) -> bool {
    let has = |kind| data_layers(fields).any(|layer| layer.is(kind));
    let has_code =
        |node: Syntax<'_>| node.is("function_declarator") || node.field("default_value").is_some();
    let is_escape = |node: Syntax<'_>| {
        node.addressed().and_then(Syntax::owner).is_some()
            || node.is("this")
                && node.parent().is_some_and(|user| user.field("argument") != Some(node))
    };
    has("pointer_declarator")
        && fields.descendants().any(has_code)
        && (has("array_declarator") || fields.descendants().any(is_escape))
}

/// Whether a function takes the address of a `const` reference parameter, or returns a lambda that
/// may. What is passed to other references counts as changed, and so has a slot.
fn leaks_reference(function: Syntax<'_>) -> bool {
    let parameters = function.field("declarator").into_iter().flat_map(Syntax::descendants);
    let references: Vec<_> = parameters
        .filter(|node| node.has_word("const") && node.field_text("declarator").contains('&'))
        .flat_map(Syntax::declared_names)
        .collect();
    let is_leak = |node: Syntax<'_>| {
        node.addressed()
            .and_then(Syntax::owner)
            .is_some_and(|name| references.contains(&name.text()))
            || node.is("return_statement")
                && node
                    .descendants()
                    .any(|part| part.is("lambda_capture_specifier") && part.text().contains('&'))
    };
    !references.is_empty() && function.descendants().any(is_leak)
}

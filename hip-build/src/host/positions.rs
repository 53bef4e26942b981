//! Makes each lane keep track of where it is, on the way to a wavefront operation.
//!
//! include/hip_host/wavefront.h says why. A function or a loop body gets a `Scope`, and each call
//! that may lead to an operation first records its offset in the file.

use super::edits::Edits;
use super::reach::{Reach, is_wavefront_operation};
use crate::read::{Outline, Syntax};

pub(super) fn track(outline: &Outline<'_>, edits: &mut Edits) {
    let reach =
        Reach::new(outline, |node| node.is("identifier") && is_wavefront_operation(node.text()));
    for &item in outline.items.iter().filter(|&&item| reach.is_named_in(item)) {
        Tracker { reach: &reach, edits }.visit(item, false);
    }
}

struct Tracker<'a> {
    reach: &'a Reach<'a>,
    edits: &'a mut Edits,
}

impl Tracker<'_> {
    /// `running` says whether `node` is executed inside a `Scope`.
    fn visit(&mut self, node: Syntax<'_>, mut running: bool) {
        let is_constant = matches!(
            node.kind(),
            "decltype"
                | "sizeof_expression"
                | "template_argument_list"
                | "static_assert_declaration"
        );
        if is_constant || node.has_word("constexpr") && !node.is("if_statement") {
            return;
        }
        let body = node.field("body").filter(|_| self.reach.is_named_in(node));
        let mut closer = None;
        match (node.kind(), body) {
            ("function_definition" | "lambda_expression", Some(body))
                if body.is("compound_statement") =>
            {
                self.edits.insert(body.start() + 1, "hip_host::Scope hip_call;");
                return self.visit(body, true);
            }
            ("function_definition" | "lambda_expression", _) => return,
            ("field_declaration_list", _) => running = false,
            ("for_statement" | "for_range_loop" | "while_statement" | "do_statement", Some(_))
                if running =>
            {
                let start = format!(
                    "{{ hip_host::at({}); hip_host::Scope hip_loop, hip_part;",
                    node.start()
                );
                self.edits.insert(node.start(), start);
                closer = Some("}");
            }
            ("call_expression", _)
                if running
                    && node
                        .field("function")
                        .is_some_and(|callee| self.reach.is_named_in(callee)) =>
            {
                self.edits.insert(node.start(), format!("(hip_host::at({}), ", node.end()));
                closer = Some(")");
            }
            _ => {}
        }
        for child in node.children() {
            let is_loop_body = closer == Some("}") && Some(child) == body;
            if is_loop_body {
                self.edits.insert(child.start(), "{ hip_host::Iteration hip_iteration(hip_loop);");
            }
            self.visit(child, running);
            if is_loop_body {
                self.edits.insert(child.end(), "}");
            }
        }
        if let Some(closer) = closer {
            self.edits.insert(node.end(), closer);
        }
    }
}

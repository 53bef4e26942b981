//! Makes each lane keep track of where it is, on the way to a wavefront operation.
//!
//! include/hip_host/wavefront.h says why. A function or a loop body gets a `Scope`, and each call
//! that may lead to an operation first records its position in the file. An access that
//! [`lockstep`](super::lockstep) has found becomes such an operation itself.

use std::collections::HashSet;

use super::edits::Edits;
use super::reach::{Reach, is_wavefront_operation};
use crate::read::{Outline, Syntax};

/// `lockstep` reaches the accesses that lanes must make in step.
pub(super) fn track(outline: &Outline<'_>, lockstep: &Reach<'_>, edits: &mut Edits) {
    let meets = |node: Syntax<'_>| {
        node.is("identifier") && is_wavefront_operation(node.text()) || lockstep.is_seed(node)
    };
    let objects = called_objects(outline, &Reach::new(outline, meets));
    let reach = Reach::new(outline, |node| meets(node) || objects.contains(&node.id()));
    let mut tracker = Tracker { reach: &reach, lockstep, edits, assignment_end: None };
    for &item in outline.items.iter().filter(|&&item| reach.is_named_in(item)) {
        tracker.visit(item, false);
    }
}

/// The variables that are called, if some lambda or struct leads to an operation. Any may hold it.
fn called_objects(outline: &Outline<'_>, reach: &Reach<'_>) -> HashSet<usize> {
    let mut objects = HashSet::new();
    let mut nodes = outline.items.iter().flat_map(|item| item.descendants());
    if !reach.is_reached_through_types()
        && !nodes.any(|node| node.is("lambda_expression") && reach.is_named_in(node))
    {
        return objects;
    }
    for item in &outline.items {
        let code = || item.walk(|node| !is_constant(node));
        let declarations = code().filter(|node| node.kind().ends_with("declaration"));
        let variables: HashSet<_> = declarations.flat_map(Syntax::declared_names).collect();
        let callees = code().filter_map(|node| node.field("function"));
        objects.extend(callees.filter(|callee| variables.contains(callee.text())).map(Syntax::id));
    }
    objects
}

fn is_constant(node: Syntax<'_>) -> bool {
    matches!(
        node.kind(),
        "decltype" | "sizeof_expression" | "template_argument_list" | "static_assert_declaration"
    ) || node.has_word("constexpr") && !node.is("if_statement")
}

struct Tracker<'a> {
    reach: &'a Reach<'a>,
    lockstep: &'a Reach<'a>,
    edits: &'a mut Edits,
    /// Set within the left side of an assignment, which is evaluated after the right.
    assignment_end: Option<usize>,
}

impl Tracker<'_> {
    /// A number that rises in the order of execution, for the moment that `node` is complete.
    fn position(&self, node: Syntax<'_>) -> u64 {
        match self.assignment_end {
            Some(end) => (end as u64) << 32 | node.end() as u64,
            None => (node.end() as u64) << 32,
        }
    }

    /// `running` says whether `node` is executed inside a `Scope`.
    fn visit(&mut self, node: Syntax<'_>, running: bool) {
        if is_constant(node) || !self.reach.is_named_in(node) {
            return;
        }
        match (node.kind(), node.field("body")) {
            ("function_definition" | "lambda_expression", body) => {
                if let Some(body) = body.filter(|body| body.is("compound_statement")) {
                    self.edits.insert(body.start() + 1, "hip_host::Scope hip_call;");
                    let outer = self.assignment_end.take();
                    self.visit(body, true);
                    self.assignment_end = outer;
                }
            }
            ("field_declaration_list", _) => self.visit_children(node, false),
            _ if !running => self.visit_children(node, false),
            (
                "for_statement" | "for_range_loop" | "while_statement" | "do_statement",
                Some(body),
            ) => self.visit_loop(node, body),
            ("assignment_expression", _) => self.visit_assignment(node),
            ("call_expression", _)
                if node.field("function").is_some_and(|callee| self.reach.is_named_in(callee)) =>
            {
                self.visit_call(node)
            }
            _ if self.lockstep.is_seed(node) => {
                let open = format!("(hip_host::meet_at({}), ", self.position(node));
                self.wrap(node, &open, ")", |this| this.visit_children(node, true));
            }
            _ => self.visit_children(node, true),
        }
    }

    fn visit_children(&mut self, node: Syntax<'_>, running: bool) {
        node.children().into_iter().for_each(|child| self.visit(child, running));
    }

    fn wrap(&mut self, node: Syntax<'_>, open: &str, close: &str, inside: impl FnOnce(&mut Self)) {
        self.edits.insert(node.start(), open);
        inside(self);
        self.edits.insert(node.end(), close);
    }

    fn visit_loop(&mut self, node: Syntax<'_>, body: Syntax<'_>) {
        let open = format!(
            "{{ hip_host::at({}); hip_host::Scope hip_loop, hip_part;",
            self.position(node)
        );
        // A lane that spins on a lock must let the lane that holds it go on.
        let meet = if self.lockstep.is_named_in(node) { "hip_host::meet_at(0);" } else { "" };
        let iteration = format!("{{ hip_host::Iteration hip_iteration(hip_loop); {meet}");
        self.wrap(node, &open, "}", |this| {
            for part in node.children() {
                if part == body {
                    this.wrap(body, &iteration, "}", |this| this.visit(body, true));
                } else {
                    this.visit(part, true);
                }
            }
        });
    }

    fn visit_assignment(&mut self, node: Syntax<'_>) {
        let (Some(left), Some(right)) = (node.field("left"), node.field("right")) else { return };
        let outer = self.assignment_end;
        self.assignment_end = outer.or(Some(node.end()));
        self.visit(left, true);
        self.assignment_end = outer;
        // Every lane reads before any writes.
        let accesses = |side: Syntax<'_>| side.own_code().any(|node| self.lockstep.is_seed(node));
        if accesses(left) && accesses(right) && !right.is("initializer_list") {
            self.wrap(right, "hip_host::loaded(", ")", |this| this.visit(right, true));
        } else {
            self.visit(right, true);
        }
    }

    /// An argument may make calls of its own, in some lanes only, and so leave another position.
    fn visit_call(&mut self, call: Syntax<'_>) {
        let position = self.position(call);
        self.wrap(call, &format!("(hip_host::at({position}), "), ")", |this| {
            call.field("function").into_iter().for_each(|callee| this.visit(callee, true));
            for argument in call.field("arguments").into_iter().flat_map(Syntax::children) {
                let moves = |node: Syntax<'_>| {
                    this.lockstep.is_seed(node)
                        || node
                            .field("function")
                            .is_some_and(|callee| this.reach.is_named_in(callee))
                };
                if argument.own_code().any(moves) && !argument.is("initializer_list") {
                    let open = format!("hip_host::back_at({position}, ");
                    this.wrap(argument, &open, ")", |this| this.visit(argument, true));
                } else {
                    this.visit(argument, true);
                }
            }
        });
    }
}

//! What the recasting needs to know about the rest of the file.

use std::collections::HashSet;

use super::borrows::may_borrow;
use crate::host::reach::Reach;
use crate::read::{Function, Outline, Syntax};

pub(super) struct Facts<'a> {
    /// Code that can tell which block a thread is in, or shares memory with that block.
    pub block_bound: Reach<'a>,
    /// Code that reads the `threadIdx` of the headers, which a region hides with its own.
    indexed: Reach<'a>,
    pub barriers: Reach<'a>,
    /// Code that may spin on a lock.
    pub locking: Reach<'a>,
    pub borrowing: Reach<'a>,
    /// Names that stand for a built-in type.
    pub number_aliases: HashSet<&'a str>,
    /// The variables at namespace scope that are not constants.
    pub mutable_globals: HashSet<&'a str>,
    /// Every function of the file.
    pub functions: HashSet<&'a str>,
    /// Those with a reference parameter that is not `const`.
    changing_functions: HashSet<&'a str>,
}

impl<'a> Facts<'a> {
    pub fn new(outline: &Outline<'a>, waiting: &Reach<'_>) -> Self {
        // A function that waits is recast along with its caller, and has the region's index.
        let recast = outline.functions.iter().filter(|function| waiting.is_named_in(function.body));
        let recast: Vec<_> = recast.map(|function| function.body.range()).collect();
        let is_indexed = move |node: Syntax<'_>| {
            node.text() == "threadIdx" && !recast.iter().any(|body| body.contains(&node.start()))
                || reads_index_unseen(node)
        };
        let is_lock = |node: Syntax<'_>| {
            node.is("identifier")
                && ["atomicCAS", "atomicExch", "__atomic", "__sync_"]
                    .iter()
                    .any(|stem| node.text().starts_with(stem))
                || node.is("type_qualifier") && node.text() == "volatile"
                || node.is("condition_clause") && node.text().contains("atomic")
        };
        let mut facts = Self {
            block_bound: Reach::new(outline, is_block_bound),
            indexed: Reach::new(outline, is_indexed),
            barriers: Reach::new(outline, |node| {
                node.is("identifier") && node.text().starts_with("__syncthreads")
            }),
            locking: Reach::new(outline, is_lock),
            borrowing: Reach::new(outline, may_borrow),
            number_aliases: HashSet::new(),
            mutable_globals: HashSet::new(),
            functions: HashSet::new(),
            changing_functions: HashSet::from(["swap"]),
        };
        for &item in &outline.items {
            facts.note(item);
            for function in item.descendants().filter(|node| node.is("function_declarator")) {
                let name = function.declared_name().map_or("", Syntax::last_name);
                facts.functions.insert(name);
                if function.field("parameters").is_some_and(takes_mutable_reference) {
                    facts.changing_functions.insert(name);
                }
            }
        }
        facts
    }

    fn note(&mut self, item: Syntax<'a>) {
        let declarators = item.fields("declarator");
        let names = item.declared_names();
        let ty = item.field("type").map(|ty| {
            if ty.is("type_descriptor") { ty.children().pop().unwrap_or(ty) } else { ty }
        });
        let is_number = ty.is_some_and(|ty| self.is_number(ty));
        match item.kind() {
            "type_definition"
                if is_number && declarators.iter().all(|d| d.is("type_identifier")) =>
            {
                self.number_aliases.extend(names)
            }
            "alias_declaration" if is_number => {
                self.number_aliases.extend([item.field_text("name")])
            }
            "declaration" => {
                let is_pointer = item.text().contains('*');
                if !item.has_word("constexpr") && (is_pointer || !item.has_word("const")) {
                    self.mutable_globals.extend(names);
                }
            }
            _ => {}
        }
    }

    /// Whether each thread must store its index for code outside the kernel's body.
    pub fn publishes_index(&self, kernel: &Function<'_>) -> bool {
        self.indexed.is_called_by(kernel) || kernel.body.descendants().any(reads_index_unseen)
    }

    pub fn is_number(&self, ty: Syntax<'_>) -> bool {
        ty.is_number_type() || self.number_aliases.contains(ty.text())
    }

    /// The variables that `body` may change, each with the offset at which it does.
    pub fn changes(&self, body: Syntax<'a>) -> Vec<(&'a str, usize)> {
        let mut targets = Vec::new();
        let has_changing_lambda = body.descendants().any(|node| {
            node.is("abstract_function_declarator")
                && node.field("parameters").is_some_and(takes_mutable_reference)
        });
        for node in body.descendants() {
            match node.kind() {
                "assignment_expression" => targets.extend(node.field("left")),
                "update_expression" => targets.extend(node.field("argument")),
                "pointer_expression" => targets.extend(node.addressed()),
                "cast_expression" if node.field_text("type").contains('&') => {
                    targets.extend(node.field("value"))
                }
                "init_declarator" if node.field_text("declarator").contains('&') => {
                    targets.extend(node.field("value"))
                }
                "for_range_loop" => targets.extend(node.field("right")),
                "call_expression" => {
                    let Some(callee) = node.field("function") else { continue };
                    targets.extend(Some(callee).filter(|callee| callee.is("field_expression")));
                    if has_changing_lambda
                        || self.changing_functions.contains(callee.last_name())
                        || callee.text().contains('&')
                    {
                        targets
                            .extend(node.field("arguments").into_iter().flat_map(Syntax::children));
                    }
                }
                _ => {}
            }
        }
        targets
            .into_iter()
            .filter_map(Syntax::owner)
            .map(|name| (name.text(), name.start()))
            .collect()
    }
}

fn takes_mutable_reference(parameters: Syntax<'_>) -> bool {
    parameters.children().iter().any(|parameter| {
        let declarator = parameter.field_text("declarator");
        declarator.contains('&') && (!parameter.has_word("const") || declarator.contains('*'))
    })
}

fn reads_index_unseen(node: Syntax<'_>) -> bool {
    node.is("identifier") && matches!(node.text(), "trap" | "abort" | "__lane_id")
}

fn is_block_bound(node: Syntax<'_>) -> bool {
    match (node.kind(), node.text()) {
        ("storage_class_specifier", "thread_local") | ("identifier", "__lane_id") => true,
        ("identifier", "threadIdx" | "blockIdx") => {
            let Some(member) = node.parent().filter(|parent| parent.is("field_expression")) else {
                return true;
            };
            // Up to the product's parentheses, the product, and the sum.
            let mut enclosing =
                std::iter::successors(member.parent(), |node| node.parent()).take(4);
            !matches!(member.field_text("field"), "y" | "z") && !enclosing.any(is_global_x)
        }
        _ => false,
    }
}

/// Whether this is `blockIdx.x * blockDim.x + threadIdx.x`, in any order, perhaps widened.
pub(super) fn is_global_x(node: Syntax<'_>) -> bool {
    let is_product =
        |node| operands(node, "*", |a, b| is_index(a, "blockIdx.x") && is_index(b, "blockDim.x"));
    node.is("binary_expression")
        && operands(node, "+", |a, b| is_product(a) && is_index(b, "threadIdx.x"))
}

fn operands<'a>(
    node: Syntax<'a>,
    operator: &str,
    test: impl Fn(Syntax<'a>, Syntax<'a>) -> bool,
) -> bool {
    let node = node.without_parentheses();
    match (node.field("left"), node.field("right")) {
        (Some(left), Some(right)) if node.field_text("operator") == operator => {
            test(left, right) || test(right, left)
        }
        _ => false,
    }
}

pub(super) fn is_index(node: Syntax<'_>, member: &str) -> bool {
    const WIDE: [&str; 4] = ["size_t", "int64_t", "uint64_t", "longlong"];
    let spellings = |ty| {
        [
            format!("({ty}){member}"),
            format!("{ty}({member})"),
            format!("static_cast<{ty}>({member})"),
        ]
    };
    node.spells(member)
        || WIDE.into_iter().flat_map(spellings).any(|spelling| node.spells(&spelling))
}

//! Recasts a kernel as a function that runs a whole block, in loops over its threads.
//!
//! The statements between two barriers are a *region*, and each region becomes one loop. A barrier
//! may stand in a `for` or an `if` whose control is the same for every thread; such a statement is
//! then executed once, around the loops. [`calls`] covers barriers in other functions.
//!
//! A variable that outlives its region is computed afresh
//! in the later ones if that gives the same value, and otherwise has a slot for each thread.
//!
//! Any order of threads between barriers is one that a GPU may take too, so this changes no
//! correct kernel. What is not understood here makes the kernel stay on fibers, and what syntax
//! cannot show is put to the compiler as `const` or `static_assert`. include/hip_host/loops.h is
//! the other half.

mod borrows;
mod calls;
mod declarations;
mod facts;
mod linear;
mod purity;
mod regions;
mod statements;

use std::collections::HashSet;

use self::calls::Twin;
use self::facts::Facts;
use self::purity::Variable;
use self::regions::Region;
use super::edits::Edits;
use super::reach::Reach;
use crate::read::{Expanded, Function, Outline, Syntax};

/// Each region repeats the variables before it, so size is limited.
const MAX_KERNEL_BYTES: usize = 32 << 10;

/// The stack that the slots of a kernel may take, and those of each function that it calls. The hip
/// crate's stack for a block holds all of them.
const MAX_SLOT_BYTES: [usize; 2] = [12 << 20, 1 << 20];

pub(super) struct Recast {
    pub code: String,
    /// What it calls in place of the file's functions that wait.
    pub twins: Vec<Twin>,
    /// Whether blocks that are neighbours in x may run as one long row.
    pub fused: bool,
}

pub(super) struct Recaster<'a> {
    expanded: &'a Expanded,
    outline: &'a Outline<'a>,
    edits: &'a Edits,
    waiting: &'a Reach<'a>,
    facts: Facts<'a>,
}

/// The state of recasting one function. Its methods return `None` to give up.
struct Writer<'a> {
    file: &'a Recaster<'a>,
    edits: Edits,
    /// The names that the function may change, and where.
    changes: Vec<(&'a str, usize)>,
    /// Whether threads may hold a lock, which must not be left held at the end of a region.
    takes_locks: bool,
    /// The variables in scope, outermost first.
    variables: Vec<Variable<'a>>,
    region: Region<'a>,
    code: String,
    next_name: usize,
    linear_count: usize,
    slot_count: usize,
    /// Whether a thread may return before the last region.
    has_exits: bool,
    twins: Vec<Twin>,
    /// How many calls away from the kernel the function is.
    depth: usize,
    /// The last statement of a function other than the kernel: its only place for a `return`.
    tail: Option<Syntax<'a>>,
    /// Whether only the threads that took some branch are present.
    in_branch: bool,
}

impl<'a> Recaster<'a> {
    pub fn new(
        expanded: &'a Expanded,
        outline: &'a Outline<'a>,
        edits: &'a Edits,
        waiting: &'a Reach<'a>,
    ) -> Self {
        Self { expanded, outline, edits, waiting, facts: Facts::new(outline, waiting) }
    }

    fn writer(&'a self, function: &Function<'a>, takes_locks: bool) -> Option<Writer<'a>> {
        (self.can_be_copied(function) && !self.waiting.is_hidden_from(function)).then(|| Writer {
            file: self,
            edits: self.edits.clone(),
            changes: self.facts.changes(function.body),
            takes_locks,
            variables: Vec::new(),
            region: Region::default(),
            code: String::new(),
            next_name: 0,
            linear_count: 0,
            slot_count: 0,
            has_exits: false,
            twins: Vec::new(),
            depth: 0,
            tail: None,
            in_branch: false,
        })
    }

    pub fn recast(&'a self, kernel: &Function<'a>, name: &str) -> Option<Recast> {
        let mut writer = self.writer(kernel, self.facts.locking.is_reached_by(kernel))?;
        let names = kernel.members().into_iter().filter_map(|member| member.name);
        writer.parameters(&names.collect::<Vec<_>>(), kernel.body);
        writer.scope(kernel.body, true)?;
        if writer.slot_count > 0 && self.facts.borrowing.is_reached_by(kernel) {
            return None;
        }

        let parameters: String = kernel
            .declarations()
            .iter()
            .map(|parameter| format!(", {}", parameter.text()))
            .collect();
        let code = format!(
            "{}HIP_INLINE inline void {name}(hip_host::Threads& hip_threads{parameters}) {{\n\
             {}hip_threads.publishes_index = {};\n{}}} }}\n",
            kernel.header(),
            writer.preamble(),
            self.facts.publishes_index(kernel),
            writer.code
        );
        let is_blockless =
            !self.waiting.is_reached_by(kernel) && !self.facts.block_bound.is_reached_by(kernel);
        let keeps_state = writer.slot_count > 0 || writer.has_exits;
        Some(Recast { code, fused: is_blockless && !keeps_state, twins: writer.twins })
    }

    /// Whether a copy of the kernel's text, cut into lambdas, means what the original does.
    fn can_be_copied(&self, kernel: &Function<'_>) -> bool {
        let is_rival = |other: &Function<'_>| {
            other.is_specialisation() && other.name.last_name() == kernel.name.last_name()
        };
        let is_awkward = |node: Syntax<'_>| match node.kind() {
            "goto_statement"
            | "labeled_statement"
            | "gnu_asm_expression"
            | "decltype"
            | "variadic_parameter_declaration" => true,
            "qualified_identifier" => is_index_name(node.last_name()),
            // The copy would have a variable of its own.
            "declaration" => {
                node.has_word("static")
                    && !["thread_local", "const", "constexpr"]
                        .iter()
                        .any(|word| node.has_word(word))
            }
            "identifier" => matches!(
                node.text(),
                "__func__" | "__FUNCTION__" | "__PRETTY_FUNCTION__" | "alloca" | "__builtin_alloca"
            ),
            _ => false,
        };
        kernel.item.range().len() <= MAX_KERNEL_BYTES
            && kernel.name.is("identifier")
            && !kernel.item.has_error()
            && !self.expanded.code[kernel.item.range()].contains("#pragma")
            && !self.outline.kernels.iter().any(is_rival)
            && !kernel.item.descendants().any(is_awkward)
    }
}

impl<'a> Writer<'a> {
    /// What the finished code needs ahead of it.
    fn preamble(&self) -> String {
        format!(
            "const hip_host::Index blockIdx = hip_threads.block, blockDim = hip_threads.size, \
             gridDim = hip_threads.grid;\nconstexpr size_t hip_slot_bytes = {};\n",
            MAX_SLOT_BYTES[self.depth.min(1)] / self.slot_count.max(1)
        )
    }

    fn fresh_name(&mut self) -> String {
        self.next_name += 1;
        format!("hip_{}", self.next_name)
    }

    fn is_changed(&self, name: &str, within: std::ops::Range<usize>) -> bool {
        self.changes.iter().any(|(changed, at)| *changed == name && within.contains(at))
    }

    fn variable(&self, name: &str) -> Option<&Variable<'a>> {
        self.variables.iter().rfind(|variable| variable.name == name)
    }

    /// Whether declaring `name` here would change what an earlier name means when it is repeated.
    fn would_shadow(&self, name: &str, own_names: &HashSet<&str>) -> bool {
        is_index_name(name)
            || name.starts_with("hip_")
            || own_names.contains(name)
            || self
                .variables
                .iter()
                .any(|variable| variable.name == name || variable.uses.contains(name))
    }
}

fn is_index_name(name: &str) -> bool {
    matches!(name, "threadIdx" | "blockIdx" | "blockDim" | "gridDim")
}

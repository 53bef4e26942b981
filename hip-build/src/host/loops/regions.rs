//! Writes a region as a lambda, which a loop calls for each thread.
//!
//! Most regions open with a *guard*, a test of the thread's index such as `if (i < n)`. A loop
//! that holds one needs masked stores, which are slow. So where the guard is pure, the lambda can
//! also be asked only what the guard says, or be told the answer.

use std::collections::HashSet;
use std::fmt::Write;

use super::Writer;
use super::facts::is_global_x;
use super::purity::Purity;
use crate::host::edits::Edits;
use crate::read::Syntax;

pub(super) const LAMBDA: &str =
    "[&](const hip_host::Index threadIdx, hip_host::Thread& hip_thread)";

#[derive(Default)]
pub(super) struct Region<'a> {
    pub code: String,
    /// Uniform variables that are declared around the loops once the region has run.
    pub afterwards: String,
    /// The names that its statements have used so far.
    pub names: HashSet<&'a str>,
    pub has_effects: bool,
    /// The parameters that the kernel changes, each with the name of its original.
    pub changed_parameters: Vec<(&'a str, String)>,
    pub shape: Shape,
    /// Whether nothing runs after it, so that a `return` need not be remembered.
    pub is_last: bool,
    has_exits: bool,
    /// Whether it has done more than compute pure values and leave.
    past_prefix: bool,
    past_survey: bool,
}

impl Region<'_> {
    /// Whether a survey of the row gets this far.
    pub fn is_surveyed(&self) -> bool {
        !self.past_prefix && !self.past_survey
    }

    /// Prepares for code of the prefix. A survey ignores exits, so it stops short of any division
    /// that one may be there to prevent.
    pub fn before(&mut self, code: Syntax<'_>) {
        if self.is_surveyed() && self.shape == Shape::Guarded && code.text().contains(['/', '%']) {
            self.code += "if (hip_thread.is_surveying()) return;\n";
            self.past_survey = true;
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Shape {
    #[default]
    Plain,
    Guarded,
    /// One loop in which the threads stride over a range together.
    Strided,
}

impl<'a> Writer<'a> {
    pub fn open_region(&mut self, is_last: bool) {
        self.region.code = self.restores();
        self.region.is_last = is_last;
    }

    pub fn close_region(&mut self) {
        self.end_prefix();
        let Region { code, afterwards, shape, has_effects, has_exits, .. } =
            std::mem::take(&mut self.region);
        if has_effects {
            let method = match shape {
                Shape::Plain => "each",
                Shape::Guarded => "guarded",
                Shape::Strided => "strided",
            };
            let _ = writeln!(self.code, "hip_threads.{method}({LAMBDA} HIP_INLINE {{\n{code}}});");
        }
        if has_exits {
            self.code += "if (hip_threads.all_left()) return;\n";
        }
        self.code += &afterwards;
    }

    /// Ends the part that may be run only to ask what the guards say.
    pub fn end_prefix(&mut self) {
        if !self.region.past_prefix {
            self.region.code += "if (hip_thread.answers(true)) return;\n";
        }
        self.region.past_prefix = true;
    }

    /// Adds generated code.
    pub fn add_code(&mut self, code: &str) {
        self.end_prefix();
        self.region.code.extend([code, "\n"]);
        self.region.has_effects = true;
    }

    /// Adds a statement that holds no barrier and declares nothing.
    pub fn add_statement(&mut self, statement: Syntax<'a>) -> Option<()> {
        (!jumps_out(statement, true, true)).then_some(())?;
        self.region.has_effects = true;
        self.region.names.extend(statement.names());
        let mut edits = self.statement_edits(statement)?;
        let is_plain_if = statement.is("if_statement") && !statement.has_word("constexpr");
        let condition =
            statement.field("condition").filter(|_| is_plain_if && !self.region.past_prefix);
        let guard =
            condition.and_then(|clause| Some((clause, self.pure(clause.without_parentheses())?)));

        match guard {
            Some((clause, pure)) if is_exit(statement) => {
                self.region.before(clause);
                self.region.shape = Shape::Guarded;
                self.region.code += &pure.proof;
                edits.insert(clause.start(), "(hip_thread.exits(bool");
                edits.insert(clause.end(), "))");
            }
            Some((clause, pure))
                if self.region.shape == Shape::Plain && pure.purity == Purity::PerThread =>
            {
                (self.region.shape, self.region.past_prefix) = (Shape::Guarded, true);
                let test = clause.text();
                let _ = writeln!(
                    self.region.code,
                    "{}if (hip_thread.answers(bool{test})) return;",
                    pure.proof
                );
                edits.insert(clause.start(), "(hip_thread.takes(bool");
                edits.insert(clause.end(), "))");
            }
            _ => self.end_prefix(),
        }
        self.region.code += &(edits.apply(&self.file.expanded.plain, statement.range()) + "\n");
        Some(())
    }

    /// The changes that a statement needs to run inside a region's lambda.
    pub fn statement_edits(&mut self, statement: Syntax<'a>) -> Option<Edits> {
        let mut edits = self.edits.clone();
        for node in statement.own_code() {
            if node.is("return_statement") && self.tail == Some(node) {
                let keep = if node.children().is_empty() {
                    "hip_host::copy(0"
                } else {
                    "hip_results[hip_thread.rank].keep("
                };
                edits.replace(node.start()..node.start() + "return".len(), keep);
                edits.insert(node.end() - 1, ")");
            } else if node.is("return_statement") && !self.region.is_last {
                (node.children().is_empty() && self.tail.is_none() && !self.in_branch)
                    .then_some(())?;
                edits.replace(node.range(), "return hip_threads.leave(hip_thread);");
                (self.region.has_exits, self.has_exits) = (true, true);
            } else if is_plain_global_x(node) {
                edits.replace(node.range(), GLOBAL_X);
            }
        }
        Some(edits)
    }
}

/// Unlike the unsigned sum that it replaces, this is known not to wrap.
const GLOBAL_X: &str = "unsigned(hip_thread.global_x)";

fn is_plain_global_x(node: Syntax<'_>) -> bool {
    is_global_x(node)
        && !node.descendants().any(|part| part.is("cast_expression") || part.is("call_expression"))
}

/// Whether this is `if (...) return;`.
fn is_exit(statement: Syntax<'_>) -> bool {
    let returns = |body: Syntax<'_>| body.spells("return;") || body.spells("{return;}");
    statement.field("consequence").is_some_and(returns) && statement.field("alternative").is_none()
}

/// Whether `node` holds a `break` or a `continue`, of those asked for, that leaves it.
pub(super) fn jumps_out(node: Syntax<'_>, breaks: bool, continues: bool) -> bool {
    let inside = |breaks, continues| {
        node.children().into_iter().any(|child| jumps_out(child, breaks, continues))
    };
    match node.kind() {
        "break_statement" => breaks,
        "continue_statement" => continues,
        "for_statement" | "for_range_loop" | "while_statement" | "do_statement" => false,
        "switch_statement" => inside(false, continues),
        _ => inside(breaks, continues),
    }
}

//! Cuts a scope into regions, at its barriers and at the statements that hold them.

use std::collections::HashSet;
use std::fmt::Write;

use super::Writer;
use super::declarations::Declared;
use super::purity::{Purity, Variable};
use super::regions::{Shape, jumps_out};
use crate::read::Syntax;

impl<'a> Writer<'a> {
    /// Writes a compound statement or a single one. `is_last` says that the kernel ends with it.
    pub fn scope(&mut self, scope: Syntax<'a>, is_last: bool) -> Option<()> {
        let statements =
            if scope.is("compound_statement") { scope.children() } else { vec![scope] };
        let outer_variables = self.variables.len();
        self.code += "{\n";
        let mut rest = &statements[..];
        // 1 if the call that the first of the rest waits for has been made, and else 0.
        let mut settled = 0;
        loop {
            let length = (settled..rest.len()).find(|&index| self.ends_region(rest[index]));
            let (region, after) = rest.split_at(length.unwrap_or(rest.len()));
            self.open_region(is_last && after.is_empty());
            self.copy_parameters(!after.is_empty());
            for &statement in region {
                self.statement(statement, scope, !after.is_empty())?;
            }
            self.close_region();
            let Some(&boundary) = after.first() else { break };
            match self.waiting_call(boundary).filter(|call| !call.spells("__syncthreads()")) {
                Some(call) => {
                    self.call(call)?;
                    (rest, settled) = (after, 1);
                }
                None => {
                    self.boundary(boundary, is_last && after.len() == 1)?;
                    (rest, settled) = (&after[1..], 0);
                }
            }
        }
        self.code += "}\n";
        self.variables.truncate(outer_variables);
        Some(())
    }

    fn ends_region(&self, statement: Syntax<'_>) -> bool {
        self.file.waiting.is_named_in(statement) || !self.takes_locks && looks_strided(statement)
    }

    fn statement(
        &mut self,
        statement: Syntax<'a>,
        scope: Syntax<'a>,
        outlives_region: bool,
    ) -> Option<()> {
        match statement.kind() {
            "declaration"
                if ["thread_local", "constexpr", "static"]
                    .iter()
                    .any(|word| statement.has_word(word)) =>
            {
                self.hoist(statement)
            }
            "declaration" => {
                let all = Declared::all(statement)?;
                all.iter()
                    .try_for_each(|declared| self.declare(declared, scope.end(), outlives_region))
            }
            "type_definition" | "alias_declaration" | "static_assert_declaration" => {
                self.hoist(statement)
            }
            kind if kind.ends_with("_statement") || kind == "for_range_loop" => {
                self.add_statement(statement)
            }
            _ => None,
        }
    }

    fn boundary(&mut self, statement: Syntax<'a>, is_last: bool) -> Option<()> {
        if !self.file.waiting.is_named_in(statement) {
            self.open_region(is_last);
            if self.strided_loop(statement).is_none() {
                self.add_statement(statement)?;
            }
            self.close_region();
            return Some(());
        }
        match statement.kind() {
            "expression_statement" => statement.spells("__syncthreads();").then_some(()),
            "compound_statement" => self.scope(statement, is_last),
            "for_statement" => self.uniform_loop(statement),
            "if_statement" => self.choice(statement, is_last),
            _ => None,
        }
    }

    fn choice(&mut self, statement: Syntax<'a>, is_last: bool) -> Option<()> {
        let (condition, consequence) =
            (statement.field("condition")?, statement.field("consequence")?);
        let alternative = statement.field("alternative").and_then(|clause| clause.children().pop());
        if let Some(proof) = self.uniform(condition.without_parentheses()) {
            let constant = if statement.has_word("constexpr") { "constexpr" } else { "" };
            let _ = writeln!(self.code, "{proof}if {constant} {}", condition.text());
            self.scope(consequence, is_last)?;
            let Some(alternative) = alternative else { return Some(()) };
            self.code += "else\n";
            return self.scope(alternative, is_last);
        }

        // Threads part ways. That is exact for wavefront operations, but a barrier in one branch
        // could pair up with any other.
        let is_expression = matches!(condition.children()[..], [test] if !test.is("declaration"));
        if !is_expression
            || statement.has_word("constexpr")
            || self.file.waiting.is_named_in(condition)
            || self.file.facts.barriers.is_named_in(statement)
        {
            return None;
        }
        let tests = self.slots("bool");
        self.open_region(false);
        self.add_code(&format!("{tests}[hip_thread.rank].keep(bool{});", condition.text()));
        self.close_region();
        let was_in_branch = std::mem::replace(&mut self.in_branch, true);
        for (branch, wanted) in
            [(consequence, true)].into_iter().chain(alternative.zip(Some(false)))
        {
            let _ = writeln!(
                self.code,
                "if (hip_host::Branch hip_branch(hip_threads, {tests}, {wanted}); !hip_threads.all_left())"
            );
            self.scope(branch, false)?;
        }
        self.in_branch = was_in_branch;
        Some(())
    }

    /// The proof that `expression` is the same for every thread.
    fn uniform(&self, expression: Syntax<'_>) -> Option<String> {
        self.pure(expression).filter(|pure| pure.purity <= Purity::Uniform).map(|pure| pure.proof)
    }

    /// Brings the counter of a `for` into scope, if its first value is pure and only the loop's
    /// header changes it. Returns the proof of that value.
    fn counter(
        &mut self,
        declared: &Declared<'a>,
        body: Syntax<'_>,
        at_most: Purity,
    ) -> Option<String> {
        let name = declared.name.text();
        let pure = self.pure_value(declared).filter(|pure| pure.purity <= at_most)?;
        if self.is_changed(name, body.range()) || self.would_shadow(name, &HashSet::new()) {
            return None;
        }
        self.variables.push(Variable::outside(name, true));
        Some(pure.proof)
    }

    /// A `for` that every thread goes round equally often, which runs around its regions' loops.
    fn uniform_loop(&mut self, statement: Syntax<'a>) -> Option<()> {
        let body = statement.field("body")?;
        let counters =
            Declared::all(statement.field("initializer").filter(|first| first.is("declaration"))?)?;
        let outer_variables = self.variables.len();
        let (mut proof, mut copies, mut constants) = (String::new(), String::new(), String::new());
        for declared in &counters {
            proof += &self.counter(declared, body, Purity::Uniform)?;
            let (name, copy) = (declared.name.text(), self.fresh_name());
            let _ = write!(copies, "const auto {copy} = {name};");
            let _ = write!(constants, "const auto {name} = {copy};");
        }
        proof += &self.uniform(statement.field("condition")?)?;
        for step in statement.field("update")?.walk(|node| node.is("comma_expression")) {
            let target = match step.kind() {
                "comma_expression" => continue,
                "update_expression" => step.field_text("argument"),
                "assignment_expression" => {
                    proof += &self.uniform(step.field("right")?)?;
                    step.field_text("left")
                }
                _ => return None,
            };
            counters.iter().find(|declared| declared.name.text() == target)?;
        }
        let header = &statement.text()[..body.start() - statement.start()];
        let _ = writeln!(self.code, "{header} {{ {copies} {{ {constants}{proof}");
        self.scope(body, false)?;
        self.code += "} }\n";
        self.variables.truncate(outer_variables);
        Some(())
    }

    /// `for (int i = thread; i < n; i += threads)`, which a row of threads can go round in step.
    /// That reads memory in order, where one thread after another would stride through it.
    fn strided_loop(&mut self, statement: Syntax<'a>) -> Option<()> {
        let (first, body) = (statement.field("initializer")?, statement.field("body")?);
        let (condition, stride) =
            (statement.field("condition")?, statement.field("update")?.field("right")?);
        let [declared] = &Declared::all(first)?[..] else { return None };
        let name = declared.name.text();
        let leaves =
            jumps_out(body, true, false) || body.own_code().any(|node| node.is("return_statement"));
        if leaves
            || statement.field("update")?.field_text("left") != name
            || stride.names().any(|used| used == name)
        {
            return None;
        }
        let mut proof = self.uniform(stride)?;
        proof += &self.counter(declared, body, Purity::PerThread)?;
        let test = self.pure(condition);
        self.variables.pop();
        proof += &test?.proof;

        let body = self.statement_edits(body)?.apply(&self.file.expanded.plain, body.range());
        let counter = format!("hip_thread.advance({name}, {})", stride.text());
        let counter = self.counted_up(&counter, declared.value()?).unwrap_or(counter);
        let [first, condition, stride] = [first, condition, stride].map(Syntax::text);
        let _ = writeln!(
            self.region.code,
            "{first} auto hip_counter = {counter};\n\
             for (;; hip_counter += {stride}) {{ const auto {name} = hip_counter; {proof}\n\
             if (hip_thread.answers(bool({condition})) || !hip_thread.takes(bool({condition}))) return;\n\
             do {body} while (false);\n\
             if (hip_thread.is_told()) return; }}"
        );
        (self.region.shape, self.region.has_effects) = (Shape::Strided, true);
        Some(())
    }
}

/// Whether a `for` declares an integer and adds to it something other than a small constant.
fn looks_strided(statement: Syntax<'_>) -> bool {
    let is_integer = |first: Syntax<'_>| {
        first.is("declaration")
            && !first.text().contains("float")
            && !first.text().contains("double")
            && first
                .field("declarator")
                .is_some_and(|d| d.field("declarator").is_some_and(|name| name.is("identifier")))
    };
    let strides = |update: Syntax<'_>| {
        update.field_text("operator") == "+="
            && !update.field_text("right").parse().is_ok_and(|step: u32| step < 32)
    };
    statement.is("for_statement")
        && statement.field("initializer").is_some_and(is_integer)
        && statement.field("update").is_some_and(strides)
}

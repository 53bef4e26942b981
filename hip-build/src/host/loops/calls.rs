//! Calls that wait: wavefront operations, voting barriers, and the file's functions that use them.
//!
//! Such a call is made in three steps. Each thread evaluates its arguments into a slot; the callee
//! runs once, for the whole block; and the statement goes on with each thread's result. The first
//! step calls a twin of the callee with the same parameters, so the compiler deduces and converts
//! as it would have. The twin returns the arguments, in a struct whose `hip_run` is the recast body.

use std::fmt::Write;

use super::Writer;
use super::purity::{Purity, Variable};
use super::regions::LAMBDA;
use crate::read::{Function, Syntax};

/// The built-in functions that have a twin in include/hip_host/collective.h.
const COLLECTIVES: &str = "__shfl __shfl_up __shfl_down __shfl_xor __shfl_sync __shfl_up_sync \
    __shfl_down_sync __shfl_xor_sync __ballot __any __all __syncwarp __syncthreads_count \
    __syncthreads_and __syncthreads_or";

/// Functions that call functions this deep are left to fibers, and so is recursion.
const MAX_DEPTH: usize = 8;

/// The twin of one of the file's functions.
pub(in crate::host) struct Twin {
    /// The offset of the end of the original, which it follows.
    pub after: usize,
    pub name: String,
    pub code: String,
}

impl<'a> Writer<'a> {
    /// The one call in a simple statement that waits, if it may as well be made ahead of the rest.
    pub fn waiting_call(&self, statement: Syntax<'a>) -> Option<Syntax<'a>> {
        let waiting = self.file.waiting;
        let is_simple = matches!(statement.kind(), "expression_statement" | "return_statement")
            || statement.is("declaration") && statement.fields("declarator").len() == 1;
        let is_it = |node: &Syntax<'_>| {
            node.is("call_expression")
                && node.field("function").is_some_and(|callee| waiting.is_named_in(callee))
        };
        let call = statement.own_code().find(is_it).filter(|_| is_simple)?;
        let is_free = |node: Syntax<'_>| node.start() >= call.end() || node.end() <= call.start();

        let mut outer = statement;
        while outer != call {
            let is_target = |part| {
                outer.is("assignment_expression")
                    && outer.field("left") == Some(part)
                    && outer.parent() == Some(statement)
            };
            let is_conditional =
                matches!(
                    outer.kind(),
                    "conditional_expression" | "comma_expression" | "sizeof_expression"
                ) || matches!(outer.field_text("operator"), "&&" | "||" | "and" | "or");
            let (beside, inner): (Vec<_>, Vec<_>) =
                outer.children().into_iter().partition(|&part| is_free(part));
            let is_indifferent = |&part: &Syntax<'a>| {
                !waiting.is_named_in(part) && (is_target(part) || self.is_private(part))
            };
            if is_conditional || !beside.iter().all(is_indifferent) {
                return None;
            }
            outer = *inner.first()?;
        }
        Some(call)
    }

    /// Whether `code` has no effects, and reads nothing that another thread could change.
    fn is_private(&self, code: Syntax<'_>) -> bool {
        code.descendants().all(|node| match node.kind() {
            "call_expression" => self.pure(node).is_some(),
            "subscript_expression"
            | "pointer_expression"
            | "assignment_expression"
            | "update_expression"
            | "lambda_expression" => false,
            "field_expression" => node.field_text("operator") == ".",
            "identifier" => match self.variable(node.text()) {
                Some(variable) => variable.purity.is_some() || !variable.restore.is_empty(),
                None => !self.file.facts.mutable_globals.contains(node.text()),
            },
            _ => true,
        })
    }

    /// Makes `call` for the whole block, and has later text use its result.
    pub fn call(&mut self, call: Syntax<'a>) -> Option<()> {
        let (callee, arguments) = (call.field("function")?, call.field("arguments")?);
        let name = std::iter::successors(Some(callee), |part| part.field("name"))
            .last()
            .filter(|name| name.is("identifier"))?;
        let waits_too = |node: Syntax<'_>| {
            node != name && node.children().is_empty() && self.file.waiting.is_named_in(node)
        };
        // A capture would refer to a variable that lasts only as long as its region.
        let captures = |node: Syntax<'_>| node.is("lambda_capture_specifier") && !node.spells("[]");
        if self.variable(name.text()).is_some()
            || call.descendants().any(|node| waits_too(node) || captures(node))
        {
            return None;
        }
        let twin = if COLLECTIVES.split_whitespace().any(|known| known == callee.text()) {
            // A wavefront must not be held up here by another that is spinning.
            (!self.takes_locks && !self.file.facts.functions.contains(name.text())).then_some(())?;
            format!("hip_host::collective::{}", name.text())
        } else {
            self.twin(name.text(), &arguments.children())?
        };

        let mut edits = self.edits.clone();
        edits.replace(name.range(), twin);
        let (gather, restores) = (self.fresh_name(), self.restores());
        let text = edits.apply(&self.file.expanded.plain, call.range());
        let _ = writeln!(
            self.code,
            "auto {gather} = {LAMBDA} HIP_INLINE {{ {restores}return {text}; }};\n\
             using {gather}_call = decltype({gather}({{}}, std::declval<hip_host::Thread&>()));"
        );
        let calls = self.slots(&format!("{gather}_call"));
        let results = self.slots(&format!("typename {gather}_call::hip_result_type"));
        self.open_region(false);
        self.add_code(&format!("{calls}[hip_thread.rank].keep({gather}(threadIdx, hip_thread));"));
        self.close_region();
        let _ = writeln!(self.code, "{gather}_call::hip_run(hip_threads, {calls}, {results});");
        self.edits
            .replace(call.range(), format!("hip_host::copy({results}[hip_thread.rank].value)"));
        Some(())
    }

    /// Writes the twin that suits these arguments, and returns its name.
    fn twin(&mut self, name: &str, arguments: &[Syntax<'_>]) -> Option<String> {
        let mut namesakes =
            self.file.outline.functions.iter().filter(|function| function.name.last_name() == name);
        let function = namesakes.next().filter(|_| namesakes.next().is_none())?;
        let declarations = function.declarations();
        let changes = self.file.facts.changes(function.body);
        // Counts and pointers that are the same for all threads can control the callee's loops.
        let is_uniform = |(position, declaration): (usize, &Syntax<'_>)| {
            let name = declaration
                .field("declarator")
                .and_then(Syntax::declared_name)
                .map_or("", Syntax::text);
            let is_real = matches!(declaration.field_text("type"), "float" | "double");
            let may_control = declaration.text().contains(['*', '['])
                || !is_real && declaration.field("type").is_some_and(Syntax::is_number_type);
            let pure = arguments.get(position).and_then(|&argument| self.pure(argument));
            may_control
                && !changes.iter().any(|(changed, _)| *changed == name)
                && pure.is_some_and(|pure| pure.purity <= Purity::Uniform)
        };
        let uniform: Vec<_> = declarations.iter().enumerate().map(is_uniform).collect();
        for (&argument, _) in arguments.iter().zip(&uniform).filter(|(_, uniform)| **uniform) {
            let proof = self.pure(argument)?.proof;
            self.code += &proof;
        }

        let flags: String = uniform
            .iter()
            .chain([&self.takes_locks])
            .map(|&flag| if flag { '1' } else { '0' })
            .collect();
        let twin_name = format!("hip_twin_{flags}_{name}");
        let after = function.item.end();
        if self.twins.iter().any(|twin| twin.name == twin_name) {
            return Some(twin_name);
        }
        // Each twin has shared variables of its own, where the calls expect the same ones.
        let shares = function.body.descendants().any(|node| node.text() == "thread_local");
        if shares && self.twins.iter().any(|twin| twin.after == after) || self.depth == MAX_DEPTH {
            return None;
        }
        let mut callee = self.file.writer(function, self.takes_locks)?;
        (callee.depth, callee.twins) = (self.depth + 1, std::mem::take(&mut self.twins));
        let code = callee.twin_of(function, &twin_name, &uniform)?;
        self.twins = callee.twins;
        self.twins.push(Twin { after, name: twin_name.clone(), code });
        Some(twin_name)
    }

    fn twin_of(&mut self, function: &Function<'a>, name: &str, uniform: &[bool]) -> Option<String> {
        let definition = function.body.parent()?;
        let result = definition.field_text("type");
        let returns_value =
            definition.field("declarator")?.is("function_declarator") && !result.contains("auto");
        if !returns_value
            || function.declarations().iter().any(|declaration| declaration.text().contains('&'))
        {
            return None;
        }
        let [mut types, mut fields, mut values] = [const { String::new() }; 3];
        for (position, (member, &uniform)) in function.members().iter().zip(uniform).enumerate() {
            let Some(name) = member.name else { continue };
            let _ = write!(
                types,
                "using hip_type_{position} = std::remove_const_t<decltype({name})>; "
            );
            let _ = write!(fields, "hip_type_{position} hip_argument_{position}; ");
            let _ = write!(values, "{name}, ");
            let of = |rank| format!("hip_calls[{rank}].value.hip_argument_{position};");
            let mut variable = Variable::outside(name, uniform);
            if uniform {
                let _ = writeln!(
                    self.code,
                    "const auto {name} = {}",
                    of("hip_threads.first_present()")
                );
            } else {
                variable.restore = format!("auto& {name} = {}", of("hip_thread.rank"));
            }
            self.variables.push(variable);
        }
        self.tail = Some(function.body.children().pop()?);
        self.scope(function.body, false)?;
        Some(format!(
            "{}HIP_INLINE inline auto {name}{} {{\n{types}using hip_result = hip_host::Returned<{result}>;\n\
             struct hip_call {{ using hip_result_type = hip_result; {fields}\n\
             HIP_INLINE static void hip_run(hip_host::Threads& hip_threads, hip_host::Slot<hip_call>* hip_calls, \
             hip_host::Slot<hip_result>* hip_results) {{\n{}{}}} }};\nreturn hip_call{{{values}}}; }}\n",
            function.header(),
            function.parameters.text(),
            self.preamble(),
            self.code,
        ))
    }
}

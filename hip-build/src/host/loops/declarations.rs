//! Finds each variable a home from which later regions can have it.

use std::collections::HashSet;
use std::fmt::Write;

use super::Writer;
use super::linear::Slope;
use super::purity::{Pure, Purity, Variable};
use super::regions::LAMBDA;
use crate::read::Syntax;

/// One variable of a declaration.
pub(super) struct Declared<'a> {
    pub name: Syntax<'a>,
    declaration: Syntax<'a>,
    /// The declarator with its initialiser, and without.
    whole: Syntax<'a>,
    declarator: Syntax<'a>,
    specifiers: &'a str,
}

impl<'a> Declared<'a> {
    pub fn all(declaration: Syntax<'a>) -> Option<Vec<Self>> {
        let declarators = declaration.fields("declarator");
        let specifiers = &declaration.text()[..declarators.first()?.start() - declaration.start()];
        let each = declarators.into_iter().map(|whole| {
            let declarator =
                if whole.is("init_declarator") { whole.field("declarator")? } else { whole };
            let name = declarator.declared_name().filter(|name| name.is("identifier"))?;
            Some(Self { name, declaration, whole, declarator, specifiers })
        });
        each.collect::<Option<_>>().filter(|_| !specifiers.contains('{'))
    }

    /// The expression after `=`.
    pub fn value(&self) -> Option<Syntax<'a>> {
        self.whole.field("value")
    }

    fn has_layer(&self, kind: &str) -> bool {
        self.declarator.layers().any(|layer| layer.is(kind))
    }

    fn is_auto(&self) -> bool {
        self.declaration.field_text("type") == "auto"
    }

    fn uses(&self) -> HashSet<&'a str> {
        let nodes = self.declaration.field("type").into_iter().chain(self.whole.descendants());
        let names = nodes.filter(|node| *node != self.name && node.children().is_empty());
        names.flat_map(Syntax::names).collect()
    }
}

impl<'a> Writer<'a> {
    /// The declaration of `part`, which is `whole` or `declarator`, under another name.
    fn renamed(&self, declared: &Declared<'_>, part: Syntax<'_>, name: &str) -> String {
        let mut edits = self.edits.clone();
        edits.replace(declared.name.range(), name);
        format!("{} {}", declared.specifiers, edits.apply(&self.file.expanded.plain, part.range()))
    }

    /// Opens the scope of the parameters. Those that the kernel changes are each thread's own.
    pub fn parameters(&mut self, names: &[&'a str], body: Syntax<'a>) {
        let mut constants = String::new();
        for &name in names {
            let copy = self.fresh_name();
            let _ = writeln!(self.code, "const auto {copy} = {name};");
            if self.is_changed(name, body.range()) {
                self.region.changed_parameters.push((name, copy));
                self.variables.push(Variable::outside(name, false));
            } else {
                let _ = writeln!(constants, "const auto {name} = {copy};");
                self.variables.push(Variable::outside(name, true));
            }
        }
        self.code += &format!("{{\n{constants}");
    }

    /// Gives each thread its copy of those parameters, in the kernel's first region.
    pub fn copy_parameters(&mut self, outlives_region: bool) {
        for (name, copy) in std::mem::take(&mut self.region.changed_parameters) {
            if !outlives_region {
                let _ = writeln!(self.region.code, "auto {name} = {copy};");
                continue;
            }
            let slot = self.slot(&format!("decltype({copy})"));
            let _ = writeln!(self.region.code, "auto& {name} = {slot}.keep({copy});");
            self.region.has_effects = true;
            if let Some(variable) = self.variables.iter_mut().find(|variable| variable.name == name)
            {
                variable.restore = format!("auto& {name} = {slot}.value;");
            }
        }
    }

    /// Declares storage for a value of each thread, and returns its name.
    pub fn slots(&mut self, ty: &str) -> String {
        let slots = self.fresh_name();
        let _ = writeln!(
            self.code,
            "hip_host::Slot<{ty}> {slots}[1024]; static_assert(sizeof {slots} <= hip_slot_bytes);"
        );
        self.slot_count += 1;
        slots
    }

    /// The current thread's part of new storage.
    fn slot(&mut self, ty: &str) -> String {
        self.slots(ty) + "[hip_thread.rank]"
    }

    /// Moves a type, a constant or shared memory out to where every region sees it.
    pub fn hoist(&mut self, statement: Syntax<'a>) -> Option<()> {
        let declarators = statement.fields("declarator");
        let mut names = statement.declared_names();
        names.extend(statement.field("name").map(Syntax::text));
        let is_out_of_reach = |name| {
            self.variable(name)
                .is_some_and(|variable| !variable.restore.is_empty() || variable.purity.is_none())
        };
        if statement.names().any(is_out_of_reach)
            || names.iter().any(|name| {
                self.region.names.contains(name) || self.would_shadow(name, &HashSet::new())
            })
        {
            return None;
        }
        self.code += &(self.edits.apply(&self.file.expanded.plain, statement.range()) + "\n");
        for name in names {
            // Shared memory changes, but the address of an array of it does not.
            let is_array = |declarator: &Syntax<'_>| {
                declarator.is("array_declarator") && declarator.names().next() == Some(name)
            };
            let is_fixed = !statement.has_word("thread_local") || declarators.iter().any(is_array);
            self.variables.push(Variable::outside(name, is_fixed));
        }
        Some(())
    }

    /// The initialiser of a number or a pointer, if it is pure.
    pub fn pure_value(&self, declared: &Declared<'_>) -> Option<Pure> {
        let is_scalar = match declared.declarator.kind() {
            "identifier" => {
                declared.is_auto() || self.file.facts.is_number(declared.declaration.field("type")?)
            }
            "pointer_declarator" => !declared.has_layer("array_declarator"),
            _ => false,
        };
        let is_volatile = declared.declaration.has_word("volatile");
        self.pure(declared.value().filter(|_| is_scalar && !is_volatile)?)
    }

    /// Declares a variable whose scope ends at `scope_end`.
    pub fn declare(
        &mut self,
        declared: &Declared<'a>,
        scope_end: usize,
        outlives_region: bool,
    ) -> Option<()> {
        let (name, uses) = (declared.name.text(), declared.uses());
        if self.would_shadow(name, &uses) {
            return None;
        }
        let temporary = self.fresh_name();
        let initial = self.renamed(declared, declared.whole, &temporary);
        let pure = self.pure_value(declared);
        let is_inert = pure.is_some()
            || declared.value().is_none()
                && !declared.has_layer("function_declarator")
                && self.file.facts.is_number(declared.declaration.field("type")?);

        self.region.before(declared.whole);

        let mut variable = Variable { uses, ..Variable::outside(name, false) };
        match pure {
            Some(Pure { mut purity, proof })
                if !self.is_changed(name, declared.name.end()..scope_end) =>
            {
                let source = declared.value()?;
                let counted = self.counted_up(&temporary, source);
                variable.slope = match self.slope(source) {
                    // Only a survey shows that no step is lost to rounding.
                    Slope::One if counted.is_none() => Slope::Unknown,
                    slope => slope,
                };
                let value = counted.as_ref().unwrap_or(&temporary);
                let constant = format!(
                    "{proof}{initial}; static_assert(std::is_scalar_v<decltype({temporary})>); const auto {name} = {value};\n"
                );
                if self.region.names.contains(name) {
                    purity = purity.max(Purity::Uniform);
                }
                if purity == Purity::Early {
                    self.code += &constant;
                } else {
                    self.region.code += &constant;
                    if purity == Purity::Uniform && outlives_region {
                        self.region.afterwards += &constant;
                    }
                    variable.restore = constant;
                }
                variable.purity = Some(purity);
            }
            pure => {
                self.region.code.extend(pure.map(|pure| pure.proof));
                if !is_inert {
                    self.end_prefix();
                }
                self.region.has_effects |= outlives_region || !is_inert;
                if outlives_region {
                    let slot = self.slot_for(declared, &initial, &temporary)?;
                    variable.restore = format!("auto& {name} = {slot}.value;");
                    self.region.code += &if declared.value().is_none() && is_inert {
                        format!("{}\n", variable.restore)
                    } else {
                        format!("{initial}; auto& {name} = {slot}.keep({temporary});\n")
                    };
                } else {
                    let _ = writeln!(
                        self.region.code,
                        "{};",
                        self.renamed(declared, declared.whole, name)
                    );
                }
            }
        }
        self.region.names.extend(&variable.uses);
        self.variables.push(variable);
        Some(())
    }

    fn slot_for(
        &mut self,
        declared: &Declared<'a>,
        initial: &str,
        temporary: &str,
    ) -> Option<String> {
        let has_no_size =
            |layer: Syntax<'_>| layer.is("array_declarator") && layer.field("size").is_none();
        let is_not_data =
            declared.has_layer("reference_declarator") || declared.has_layer("function_declarator");
        // A lambda may refer to variables that each region makes anew.
        let holds_lambda = declared.whole.descendants().any(|node| node.is("lambda_expression"));
        // A slot has only the alignment of the type.
        let is_aligned = declared
            .declaration
            .descendants()
            .any(|node| node.kind().starts_with("alignas") || node.kind().starts_with("attribute"));
        if is_not_data
            || holds_lambda
            || is_aligned
            || declared.declarator.layers().any(has_no_size)
        {
            return None;
        }
        let ty = self.fresh_name();
        self.code += &if declared.is_auto() {
            let restores = self.restores();
            format!(
                "auto {ty}_of = {LAMBDA} {{ {restores}{initial}; return {temporary}; }};\nusing {ty} = decltype({ty}_of({{}}, std::declval<hip_host::Thread&>()));\n"
            )
        } else {
            format!("typedef {};\n", self.renamed(declared, declared.declarator, &ty))
        };
        Some(self.slot(&ty))
    }

    /// What a region starts with.
    pub fn restores(&self) -> String {
        self.variables.iter().map(|variable| variable.restore.as_str()).collect()
    }
}

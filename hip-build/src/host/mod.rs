//! The native build: the file's code, lightly rewritten, and a table of entry points.

mod edits;
mod lockstep;
mod loops;
mod positions;
mod reach;
mod shared;

use std::collections::HashSet;
use std::fmt::Write;
use std::path::Path;

use self::edits::Edits;
use self::loops::Recaster;
use self::reach::Reach;
use crate::error::{Error, Result};
use crate::read::{Expanded, Function, Outline};
use crate::signature::{HOST_ROOT, Kernel};
use crate::sources::quoted;
use crate::toolchain::Toolchain;
use crate::types::Passing;

/// The sections that hold a program's start-up and exit code, in ELF, PE and Mach-O.
const LOAD_TIME_SECTIONS: &[&str] = &[
    ".init_array",
    ".fini_array",
    ".ctors",
    ".dtors",
    ".CRT$XC",
    "__mod_init_func",
    "__mod_term_func",
    "__init_offsets",
];

/// For the recast kernels, which are written after the headers' own macros have gone.
const INLINE: &str = "#ifdef __GNUC__\n#define HIP_INLINE __attribute__((always_inline))\n#else\n#define HIP_INLINE\n#endif";

pub(crate) struct Translation<'a> {
    expanded: &'a Expanded,
    outline: &'a Outline<'a>,
    /// What makes the code valid C++.
    edits: Edits,
}

impl<'a> Translation<'a> {
    pub fn new(expanded: &'a Expanded, outline: &'a Outline<'a>) -> Self {
        let mut edits = Edits::default();
        // C linkage would escape the namespace, and a kernel named `read` would replace libc's.
        for linkage in &outline.linkages {
            edits.replace(linkage.range(), "\"C++\"");
        }
        shared::place(outline, expanded, &mut edits);
        Self { expanded, outline, edits }
    }

    /// The code followed by `probe`. Without `bodies`, functions are left empty where possible.
    pub fn for_probe(&self, probe: &str, bodies: bool) -> String {
        let mut edits = self.edits.clone();
        let nodes = self
            .outline
            .items
            .iter()
            .flat_map(|item| item.walk(|node| !node.is("compound_statement")));
        for function in nodes.filter(|node| !bodies && node.is("function_definition")) {
            let shapes_types =
                function.has_word("constexpr") || function.field_text("type").contains("auto");
            if let Some(body) = function.field("body").filter(|_| !shapes_types) {
                edits.replace(
                    body.range(),
                    format!("{{}}{}", self.expanded.line_directive(body.end())),
                );
            }
        }
        self.assemble(&edits, probe, "extern \"C\" { const void* hip_probe = &hip_description; }")
    }

    /// Compiles `kernels` to `object`, which defines their table as `symbol`.
    pub fn compile(
        &self,
        toolchain: &Toolchain,
        loops: bool,
        kernels: &mut [Kernel],
        symbol: &str,
        object: &Path,
    ) -> Result<()> {
        let all: Vec<_> = (0..self.outline.kernels.len()).filter(|_| loops).collect();
        let mut code = |to_recast: &[usize]| self.code(to_recast, kernels, symbol);
        // The loops assert to the compiler what the recasting assumed, and cannot be used if it objects.
        let bytes = toolchain.compile(&code(&all), object).or_else(|_| {
            toolchain.check(&code(&[]), object)?;
            let good = sift(&all, &mut |some| toolchain.check(&code(some), object).is_ok());
            toolchain
                .compile(&code(&good), object)
                .or_else(|_| toolchain.compile(&code(&[]), object))
        })?;
        let holds = |name: &&str| bytes.windows(name.len()).any(|window| window == name.as_bytes());
        if LOAD_TIME_SECTIONS.iter().any(holds) {
            let file = self.expanded.location(self.expanded.code.len());
            let file = file.rsplit_once(':').map_or(&*file, |(file, _)| file);
            return Err(Error::new(format!("{file} has code that would run when the program starts or ends"))
                .help("give global variables constant initialisers, and remove constructor functions and <iostream>"));
        }
        Ok(())
    }

    /// `to_recast` holds the numbers of the functions that should run as loops if they can.
    pub fn code(&self, to_recast: &[usize], kernels: &mut [Kernel], symbol: &str) -> String {
        let mut edits = self.edits.clone();
        let accesses = lockstep::accesses(self.outline);
        let lockstep = Reach::new(self.outline, |node| accesses.contains(&node.id()));
        positions::track(self.outline, &lockstep, &mut edits);
        let waiting =
            Reach::new(self.outline, |node| node.is("identifier") && reach::waits(node.text()));
        let recaster = Recaster::new(self.expanded, self.outline, &self.edits, &waiting);

        let mut table = String::from("\n#line 1 \"the kernels' table\"\n");
        let mut rows = String::new();
        let mut twins = HashSet::new();
        for (number, function) in self.outline.kernels.iter().enumerate() {
            let mut instances =
                kernels.iter_mut().filter(|kernel| kernel.function == number).peekable();
            if instances.peek().is_none() {
                continue;
            }
            let in_step = lockstep.is_reached_by(function);
            let may_wait = in_step || waiting.is_reached_by(function);
            let recast = (to_recast.contains(&number) && !in_step)
                .then(|| recaster.recast(function, &format!("hip_loops_{number}")))
                .flatten();
            let header = function.header();
            let bounds = function.bounds.unwrap_or("(1024)");
            let mut added = format!(
                "\n{header}constexpr uint32_t hip_bound_{number}() {{ return hip_host::max_threads{bounds}; }}\n"
            );
            if let Some(recast) = &recast {
                added += &recast.code;
                for twin in recast.twins.iter().filter(|twin| twins.insert(twin.name.clone())) {
                    edits.insert(
                        twin.after,
                        format!("\n{}{}", twin.code, self.expanded.line_directive(twin.after)),
                    );
                }
            }
            edits.insert(
                function.item.end(),
                added + &self.expanded.line_directive(function.item.end()),
            );

            for kernel in instances {
                let sibling = |name: &str| {
                    format!(
                        "{HOST_ROOT}{}{name}_{number}{}",
                        scope_of(function),
                        kernel.template_arguments()
                    )
                };
                let launcher = format!("hip_host::Launcher<&{HOST_ROOT}{}>", kernel.expression);
                let fast = match &recast {
                    Some(recast) => {
                        format!("{launcher}::loops<&{}, {}>()", sibling("hip_loops"), recast.fused)
                    }
                    None => format!("{launcher}::fast<{may_wait}>()"),
                };
                let list = format!("hip_parameters_{}", rows.len());
                let _ = writeln!(
                    table,
                    "const hip_host::Parameter {list}[] = {{{}{{}}}};",
                    parameter_rows(kernel)
                );
                let (name, count) = (quoted(&kernel.expression), kernel.parameters.len());
                let _ = writeln!(
                    rows,
                    "{{{name}, {list}, {count}, {}(), {launcher}::general<{may_wait}>(), {fast}}},",
                    sibling("hip_bound")
                );
                kernel.on_host = Some(match (&recast, may_wait) {
                    (Some(_), _) => "its threads run as loops",
                    (None, true) => "its threads run as fibers once one of them waits",
                    (None, false) => "its threads run one after another",
                });
            }
        }

        let _ = writeln!(table, "const hip_host::Kernel hip_kernel_table[] = {{{rows}{{}}}};");
        let bind = |path| format!("{HOST_ROOT}{path} = DynamicShared();");
        let binds: String = self.outline.dynamic_shared.iter().map(bind).collect();
        let _ = writeln!(table, "inline void hip_host::bind_dynamic_shared() {{ {binds} }}");
        table += "const hip_host::Global hip_global_table[] = {";
        for path in &self.outline.globals {
            let name = format!("{HOST_ROOT}{path}");
            let _ = writeln!(
                table,
                "{{{}, &{name}, sizeof {name}, hip_host::is_writable<decltype({name})>}},",
                quoted(path)
            );
        }
        let (kernels, globals) = (kernels.len(), self.outline.globals.len());
        let module = format!(
            "extern \"C\" const hip_host::Module {symbol} = \
             {{hip_host::abi_version, {kernels}, {globals}, hip_kernel_table, hip_global_table}};"
        );
        self.assemble(&edits, &(table + "{}};"), &module)
    }

    /// The whole translation unit. `inside` shares the namespace of the user's code.
    fn assemble(&self, edits: &Edits, inside: &str, outside: &str) -> String {
        let Expanded { system, code, .. } = self.expanded;
        let code = edits.apply(code, 0..code.len());
        format!(
            "{system}\n{INLINE}\nnamespace {{ namespace hip_kernels {{\n{code}\n{inside}\n}} }}\n{outside}\n"
        )
    }
}

/// The `suspects` that pass, found by halving. Together they have failed.
fn sift(suspects: &[usize], pass: &mut impl FnMut(&[usize]) -> bool) -> Vec<usize> {
    if suspects.len() < 2 {
        return Vec::new();
    }
    let (first, second) = suspects.split_at(suspects.len() / 2);
    [first, second].map(|half| if pass(half) { half.to_vec() } else { sift(half, pass) }).concat()
}

/// The namespaces that a kernel's definition stands in, with a trailing `::`.
fn scope_of<'a>(function: &'a Function<'_>) -> &'a str {
    &function.path[..function.path.len() - function.name.tidy().len()]
}

fn parameter_rows(kernel: &Kernel) -> String {
    let rows = kernel.parameters.iter().map(|parameter| match parameter.passing {
        Passing::Value => {
            format!("{{{}, {}, false}}, ", quoted(&parameter.name), parameter.ty.size())
        }
        Passing::In | Passing::InOut => {
            format!("{{{}, sizeof(void*), true}}, ", quoted(&parameter.name))
        }
    });
    rows.collect()
}

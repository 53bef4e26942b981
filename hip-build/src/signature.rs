//! Asks the host's compiler for each kernel's signature, and holds GPU compilers to the answer.

use std::collections::BTreeSet;
use std::fmt::Write;

use crate::error::{Error, Result};
use crate::read::{Expanded, Function, Outline, Record, Syntax};
use crate::types::{Description, Parameter};

const DESCRIBE: &str = include_str!("../include/describe.h");
const DESCRIPTION_START: &str = "hip-build describes:";

/// How the host build reaches the file's names, past any of the C library's.
pub(crate) const HOST_ROOT: &str = "hip_kernels::";

/// A kernel that Rust will be able to launch.
pub(crate) struct Kernel {
    /// The name in Rust.
    pub field: String,
    /// The name in C++, with namespaces and template arguments.
    pub expression: String,
    /// Its index in [`Outline::kernels`].
    pub function: usize,
    pub location: String,
    pub parameters: Vec<Parameter>,
    /// How its threads run on the host, for the generated documentation.
    pub on_host: Option<&'static str>,
}

impl Kernel {
    /// `<float, 256>` for an instance of a template, and else nothing.
    pub fn template_arguments(&self) -> &str {
        &self.expression[template_name(&self.expression).len()..]
    }
}

/// `expression` with a space only where two words would otherwise run together.
pub(crate) fn compact(expression: &str) -> String {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    expression.trim().trim_start_matches("::").split_whitespace().fold(
        String::new(),
        |text, part| {
            let gap = if text.ends_with(is_word) && part.starts_with(is_word) { " " } else { "" };
            text + gap + part
        },
    )
}

fn template_name(instance: &str) -> &str {
    instance.split('<').next().unwrap_or(instance)
}

/// Lists the file's plain kernels, and the instances that it or the build script asks for.
pub(crate) fn list(
    outline: &Outline<'_>,
    expanded: &Expanded,
    named: &[(String, String)],
) -> Result<Vec<Kernel>> {
    let kernel = |field: &str, expression: &str, function: usize| Kernel {
        field: field.to_owned(),
        expression: compact(expression),
        function,
        location: expanded.location(outline.kernels[function].name.start()),
        parameters: Vec::new(),
        on_host: None,
    };
    let words = |expression: &str| {
        let words = expression.split(|c: char| !c.is_alphanumeric() && c != '_');
        words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_")
    };
    let template_of = |instance: &str| {
        let is_it =
            |f: &Function<'_>| f.template.is_some() && f.path == template_name(&compact(instance));
        outline.kernels.iter().position(is_it)
    };

    let mut kernels = Vec::new();
    let mut seen = BTreeSet::new();
    for (index, function) in outline.kernels.iter().enumerate() {
        if !function.is_specialisation() && !seen.insert(&function.path) {
            let place = expanded.location(function.name.start());
            let message = format!("{place}: the kernel `{}` is overloaded", function.path);
            return Err(
                Error::new(message).help("give each kernel a name of its own, or use a template")
            );
        }
        if function.template.is_none() {
            kernels.push(kernel(&words(&function.path), &function.path, index));
        }
    }
    let is_named = |instance: &str| named.iter().any(|(_, other)| words(other) == words(instance));
    let explicit = outline.instances.iter().filter(|(instance, _)| !is_named(instance));
    let explicit = explicit.map(|(instance, _)| (words(instance), instance));
    for (field, instance) in
        named.iter().map(|(field, instance)| (field.clone(), instance)).chain(explicit)
    {
        kernels.extend(template_of(instance).map(|function| kernel(&field, instance, function)));
    }
    Ok(kernels)
}

/// C++ that, after the file's code, puts the description of `kernels` in the object file.
pub(crate) fn probe(outline: &Outline<'_>, expanded: &Expanded, kernels: &[Kernel]) -> String {
    let mut code = format!("\n#line 1 \"describe.h\"\n{DESCRIBE}");
    for (index, record) in outline.records.iter().enumerate() {
        code += &expanded.line_directive(record.at);
        code += &specialisation(index, record, HOST_ROOT);
    }
    code += "\n#line 1 \"the kernels' signatures\"\n";
    code + &format!("constexpr auto hip_description = {};\n", describe(kernels, HOST_ROOT))
}

/// Fills in the parameters of `kernels` from the compiled probe. Returns C++ that, after the
/// file's source, compiles only if a GPU's compiler sees the same.
pub(crate) fn settle(
    object: &[u8],
    outline: &Outline<'_>,
    expanded: &Expanded,
    kernels: &mut [Kernel],
) -> Result<String> {
    let text = (object.split(|&byte| byte == 0))
        .find_map(|run| {
            let start = run
                .windows(DESCRIPTION_START.len())
                .position(|w| w == DESCRIPTION_START.as_bytes())?;
            str::from_utf8(&run[start..]).ok()
        })
        .ok_or_else(|| Error::new("the compiler's output does not hold the kernels' signatures"))?;

    let rest = &text[DESCRIPTION_START.len()..];
    let mut description = Description { rest, records: &outline.records, used: BTreeSet::new() };
    for kernel in kernels.iter_mut() {
        let members = outline.kernels[kernel.function].members();
        kernel.parameters = description.kernel(&members).map_err(|parameter| {
            let Kernel { location, expression, .. } = kernel;
            Error::new(format!("{location}: `{parameter}` of `{expression}` has a type that Rust cannot pass")).help(
                "a kernel can take numbers, enums, vector types, structs of these, and pointers to any of them; \
                 a struct must have only public fields, and no base class, union, bit-field or reference",
            )
        })?;
    }

    let mut proof = format!("\n#line 1 \"describe.h\"\n{DESCRIBE}");
    for index in description.used {
        proof += &expanded.line_directive(outline.records[index].at);
        proof += &specialisation(index, &outline.records[index], "::");
    }
    let complaint =
        "a kernel's parameters differ between the host and the GPU, so Rust cannot pass them";
    proof += "\n#line 1 \"the kernels' signatures\"\n";
    Ok(proof
        + &format!("static_assert({}.is(\"{text}\"), \"{complaint}\");\n", describe(kernels, "::")))
}

fn describe(kernels: &[Kernel], root: &str) -> String {
    let signatures: Vec<_> =
        kernels.iter().map(|kernel| format!("decltype(&{root}{})", kernel.expression)).collect();
    format!("hip_describe::describe<{}>()", signatures.join(", "))
}

/// Teaches describe.h one struct. The structured binding proves that no field was overlooked.
fn specialisation(index: usize, record: &Record<'_>, root: &str) -> String {
    let Some((header, arguments)) =
        record.template.map_or(Some(Default::default()), template_parts)
    else {
        return String::new();
    };
    let name = format!("{root}{}{arguments}", record.path);
    let names: Vec<_> = record.fields.iter().filter_map(|field| field.name).collect();
    let mut code = format!(
        "namespace hip_describe {{ template <{header}class HipLazy> struct Type<{name}, HipLazy> {{ \
         using HipSelf = typename Defer<{name}, HipLazy>::Is; static void bind(HipSelf& hip_self) {{"
    );
    if !names.is_empty() {
        let _ = write!(
            code,
            "auto& [{}] = hip_self;",
            (0..names.len()).map(|n| format!("hip_{n}")).collect::<Vec<_>>().join(", ")
        );
    }
    code += "} template <class HipOut> static constexpr void put(HipOut& out) { (void)&bind; ";
    if root == HOST_ROOT {
        // HIP's own half2 and vector types fail this on some releases, though they are plain data.
        code += "if (!__is_trivially_copyable(HipSelf)) out.put('?'); ";
    }
    let _ = write!(
        code,
        "out.put('s', {index}); out.number(sizeof(HipSelf)); out.number(alignof(HipSelf)); "
    );
    for name in names {
        let _ = write!(
            code,
            "out.number(__builtin_offsetof(HipSelf, {name})); Data<decltype(HipSelf::{name})>::put(out); "
        );
    }
    code + "} }; }\n"
}

/// For `<class T, int N = 4>`: a header with fresh names and no defaults, and the matching arguments.
fn template_parts(parameters: Syntax<'_>) -> Option<(String, String)> {
    let mut header = String::new();
    let mut arguments = Vec::new();
    for (index, parameter) in parameters.children().into_iter().enumerate() {
        let kind = match parameter.kind() {
            "type_parameter_declaration" | "optional_type_parameter_declaration" => "class",
            "parameter_declaration" | "optional_parameter_declaration" => "auto",
            _ => return None,
        };
        header += &format!("{kind} Hip{index}, ");
        arguments.push(format!("Hip{index}"));
    }
    Some((header, format!("<{}>", arguments.join(", "))))
}

//! Writes items in the syntax of hip-sys's macros.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Write};

use crate::api::{Api, Item, Member, Signature, Type};
use crate::releases::Limit;

/// Functions that hip-sys wraps by hand, to make them work on releases that lack them.
const ADAPTED: [&str; 1] = ["hipGetDevicePropertiesR0600"];

/// The body of the file that holds these names.
pub fn items(
    api: &Api,
    limits: &BTreeMap<String, Limit>,
    names: &[&str],
) -> Result<String, fmt::Error> {
    let [mut constants, mut aliases, mut enums, mut records, mut functions] =
        [const { String::new() }; 5];
    for &name in names {
        match &api.items[name] {
            Item::Constant { ty, value } => {
                writeln!(constants, "pub const {name}: {ty} = {value};")
            }
            Item::Alias(ty) => writeln!(aliases, "pub type {name} = {ty};"),
            Item::Rename(target) => writeln!(aliases, "pub use crate::{target} as {name};"),
            Item::Enum { repr, variants } => {
                let variants = variants.iter().map(|(name, value)| format!("{name} = {value}"));
                block(&mut enums, format_args!("{name}: {repr}"), variants)
            }
            Item::Opaque => writeln!(records, "    opaque {name} {{}}"),
            Item::Flags(flags) => block(&mut records, format_args!("flags {name}"), flags),
            Item::Record { union, fields } => {
                let keyword = if *union { "union" } else { "struct" };
                let (size, align) = (api.layouts[name].size, api.layouts[name].align);
                let head = format_args!("{keyword} {name}(size = {size}, align = {align})");
                block(&mut records, head, fields)
            }
            Item::Function(_) if ADAPTED.contains(&name) => Ok(()),
            Item::Function(signature) => {
                function(&mut functions, name, signature, limits.get(name))
            }
        }?;
    }
    let library = match names[0].to_lowercase() {
        name if name.starts_with("rocblas") => "Rocblas",
        name if name.starts_with("hiprtc") => "Hiprtc",
        _ => "Hip",
    };
    let invoke = |head: &str, body: String| match body.is_empty() {
        true => body,
        false => format!("{head}\n{body}}}\n"),
    };
    let sections = [
        constants,
        aliases,
        invoke("c_enums! {", enums),
        invoke("c_records! {", records),
        invoke(&format!("c_functions! {{\n    in {library};"), functions),
    ];
    Ok(sections.into_iter().filter(|section| !section.is_empty()).collect::<Vec<_>>().join("\n"))
}

fn block(
    out: &mut String,
    head: fmt::Arguments<'_>,
    lines: impl IntoIterator<Item: Display>,
) -> fmt::Result {
    writeln!(out, "    {head} {{")?;
    lines.into_iter().try_for_each(|line| writeln!(out, "        {line},"))?;
    writeln!(out, "    }}")
}

fn function(
    out: &mut String,
    name: &str,
    signature: &Signature,
    limit: Option<&Limit>,
) -> fmt::Result {
    let mut suffix = String::new();
    if let Some(Limit { since: (major, minor), difference }) = limit {
        suffix = format!(", since({major}, {minor})");
        if let Some(difference) = difference {
            writeln!(out, "    /// Refused before ROCm {major}.{minor}, where {difference}.")?;
        }
    }
    writeln!(out, "    pub fn {name}{signature}{suffix};")
}

impl Display for Member {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.name, self.ty)
    }
}

impl Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let params: Vec<_> = self.params.iter().map(Member::to_string).collect();
        write!(f, "({}) -> {}", params.join(", "), self.returns)
    }
}

impl Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unit => f.write_str("()"),
            Self::Named(name) => f.write_str(name),
            Self::Pointer { mutable: true, to } => write!(f, "*mut {to}"),
            Self::Pointer { mutable: false, to } => write!(f, "*const {to}"),
            Self::Array(element, len) => write!(f, "[{element}; {len}]"),
            Self::Callback(signature) => write!(f, "Option<unsafe extern \"C\" fn{signature}>"),
        }
    }
}

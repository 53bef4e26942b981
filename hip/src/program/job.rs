//! A program, checked and spelled out as exactly what hiprtc is given.

use std::collections::BTreeMap;
use std::env;

use super::options::{command_line, invalid};
use super::{Program, includes, standard};
use crate::code::alias;
use crate::{Result, Target};

/// The name of the file that includes the user's source.
pub(super) const MAIN_FILE: &str = "hip-program.hip";

const RESERVED_NAMES: [&str; 3] = [MAIN_FILE, "hiprtc_runtime.h", standard::FOLDER];

/// hiprtc 5 and 6 declare these types unasked, so they are declared for every release.
const PRELUDE: &str = "typedef int int32_t; typedef unsigned uint32_t; \
                       typedef long long int64_t; typedef unsigned long long uint64_t;";

/// Variables through which hiprtc and comgr take more options.
const OPTION_VARIABLES: [&str; 3] = [
    "HIPRTC_COMPILE_OPTIONS_APPEND",
    "HIPRTC_LINK_OPTIONS_APPEND",
    "AMD_COMGR_DRIVER_OPTIONS_APPEND",
];

pub(super) struct Job {
    pub target: Target,
    pub main: String,
    /// By path. The source is one of them, so that it finds headers by their place beside it.
    pub files: BTreeMap<String, String>,
    pub options: Vec<String>,
    /// What may make the compiler read a file that is not among `files`.
    pub outside_reference: Option<String>,
}

impl Job {
    pub fn new(program: &Program, target: &Target) -> Result<Self> {
        let mut own = BTreeMap::new();
        for (name, text) in &program.headers {
            let path = relative_path(name).ok_or_else(|| {
                invalid(format!("the header's name {name:?} is not a plain relative path"))
            })?;
            own.insert(path, labelled(name, text));
        }
        let source = relative_path(&program.name).unwrap_or_else(|| "source.hip".to_owned());
        if own.insert(source.clone(), labelled(&program.name, &program.source)).is_some() {
            return Err(invalid(format!("the source and a header are both named {source:?}")));
        }

        check_fit_one_folder(&own)?;

        let mut files = BTreeMap::new();
        if program.standard_headers {
            files = standard::headers_beside(&mut own);
        }
        let prelude = if program.standard_headers { PRELUDE } else { "" };
        let options = command_line(program, target)?;
        let appended = OPTION_VARIABLES.map(|name| env::var(name).unwrap_or_default()).join(" ");
        let mut all_options = options.iter().map(String::as_str).chain(appended.split_whitespace());
        let is_given = |name: &str| own.contains_key(name) || files.contains_key(name);
        let outside_reference = own
            .iter()
            .find_map(|(path, text)| includes::outside_reference(path, text, is_given))
            .or_else(|| all_options.find(|option| includes::names_a_file(option)).map(Into::into));
        files.append(&mut own);

        Ok(Self {
            target: target.clone(),
            main: format!("{prelude}\n#include \"{source}\"\n{}", aliases(program)?),
            files,
            options,
            outside_reference,
        })
    }

    /// Everything but the compiler itself that decides the result, as lists of byte strings.
    pub fn inputs(&self) -> [Vec<Vec<u8>>; 3] {
        let bytes = |text: &String| text.clone().into_bytes();
        let files = self.files.iter().flat_map(|(path, text)| [path, text]);
        let variables =
            OPTION_VARIABLES.into_iter().chain(["GPU_ENABLE_WGP_MODE", "GPU_ENABLE_WAVE32_MODE"]);
        [
            files.chain([&self.main]).map(bytes).collect(),
            self.options.iter().map(bytes).collect(),
            variables
                .map(|name| env::var_os(name).unwrap_or_default().into_encoded_bytes())
                .collect(),
        ]
    }
}

/// The compiler writes each file under a temporary folder, which a name must not leave.
fn relative_path(name: &str) -> Option<String> {
    let is_plain = !name.contains(|c: char| c.is_control() || "\"<>|?*".contains(c));
    includes::joined("", name).filter(|path| is_plain && !path.is_empty())
}

/// Refuses names that the compiler could not write out side by side, over which it gives no reason.
fn check_fit_one_folder(files: &BTreeMap<String, String>) -> Result<()> {
    for path in files.keys() {
        if includes::is_folder_among(path, files) {
            return Err(invalid(format!("{path:?} names both a file and a folder")));
        }
        if RESERVED_NAMES.contains(&path.split('/').next().unwrap_or(path)) {
            return Err(invalid(format!("the name {path:?} is taken by the compiler's own files")));
        }
    }
    Ok(())
}

/// Makes messages show the user's name for a file, rather than the temporary one.
fn labelled(name: &str, text: &str) -> String {
    let escaped: String = name
        .bytes()
        .map(|byte| match byte {
            b'"' | b'\\' | b'?' | ..b' ' | 0x7f.. => format!("\\{byte:03o}"),
            _ => char::from(byte).to_string(),
        })
        .collect();
    format!("#line 1 \"{escaped}\"\n{}\n", text.strip_prefix('\u{feff}').unwrap_or(text))
}

/// Instantiates each expression by taking its address, under a name that the code object keeps.
///
/// hiprtc's own name expressions are lost when the code is saved, and on ROCm 5 they match only
/// the demangler's spelling, so no typedef or default argument.
fn aliases(program: &Program) -> Result<String> {
    let mut definitions = BTreeMap::new();
    for expression in &program.expressions {
        let name = expression.trim().trim_start_matches('&').trim_start();
        if name.is_empty() || name.contains(['"', ';', '\n', '\r']) {
            return Err(invalid(format!("{expression:?} is not a name such as scale<float, 4>")));
        }
        let alias = alias(name);
        let definition = format!("__device__ const void* {alias} = (const void*)&{name};");
        definitions.insert(alias, labelled(&format!("instantiate({name})"), &definition));
    }
    Ok(definitions.into_values().collect())
}

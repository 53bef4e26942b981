//! Runs bindgen over one release's headers.

use std::cell::RefCell;
use std::fs;
use std::path::Path;
use std::rc::Rc;

use anyhow::{Context, Result};
use bindgen::EnumVariation;
use bindgen::callbacks::{ParseCallbacks, Token};

use crate::api::{Api, Item, Type};
use crate::lower;

/// The public headers that C can read. Old releases lack some.
const HEADERS: [&str; 5] = [
    "hip/hip_runtime_api.h",
    "hip/hip_deprecated.h",
    "hip/hip_gl_interop.h",
    "hip/hiprtc.h",
    "rocblas/rocblas.h",
];

/// Reads the headers under `include` as the compiler for `target` does.
pub fn read(include: &Path, target: &str) -> Result<Api> {
    let macros = Macros::default();
    let bindings = bindgen::builder()
        .header_contents("all.h", &umbrella(include)?)
        .clang_args(["-xc", "-std=gnu17", "-w", "-ffreestanding", "-nostdlibinc"])
        .clang_args(["-D__HIP_PLATFORM_AMD__", "-DROCBLAS_BETA_FEATURES_API"])
        .clang_arg(format!("--target={target}"))
        .clang_arg(format!("-I{}", include.display()))
        .clang_arg(concat!("-I", env!("CARGO_MANIFEST_DIR"), "/libc"))
        .allowlist_item("(hip|HIP|rocblas_|ROCBLAS_VERSION_).*")
        .default_enum_style(EnumVariation::NewType { is_bitfield: false, is_global: false })
        .generate_comments(false)
        .formatter(bindgen::Formatter::None)
        .parse_callbacks(Box::new(macros.clone()))
        .generate()
        .with_context(|| format!("reading {} for {target}", include.display()))?;
    let mut api = lower::file(&syn::parse_file(&bindings.to_string())?)?;
    for (name, body) in macros.0.take() {
        let public = name.starts_with("hip") || name.starts_with("HIP");
        if let (true, Some(item)) = (public, macro_item(&api, &body)) {
            api.items.entry(name).or_insert(item);
        }
    }
    Ok(api)
}

fn umbrella(include: &Path) -> Result<String> {
    let mut text = String::from("#include <stdbool.h>\n");
    for header in HEADERS.iter().filter(|header| include.join(header).exists()) {
        text += &format!("#include <{header}>\n");
    }
    // This one declares C functions in C++ syntax.
    let extensions = fs::read_to_string(include.join("hip/hip_ext.h"))?;
    let cpp_only = ["#include \"hip/hip_runtime.h\"", "extern \"C\"", " = nullptr", " = 0"];
    Ok(text + &cpp_only.iter().fold(extensions, |text, syntax| text.replace(syntax, "")))
}

/// The macros that bindgen cannot evaluate: other names for things, and casts of integers.
fn macro_item(api: &Api, body: &str) -> Option<Item> {
    if let Some(cast) = body.strip_prefix("((").and_then(|cast| cast.strip_suffix(')')) {
        let (ty, value) = cast.split_once(')')?;
        let pointer = format!("core::ptr::without_provenance_mut({value})");
        let (ty, value) = match ty {
            "int" => ("c_int", value.to_owned()),
            "void*" => ("*mut c_void", pointer),
            _ => (ty, pointer),
        };
        return Some(Item::Constant { ty: ty.to_owned(), value });
    }
    if let Some(owner) = api.enum_of(body) {
        return Some(Item::Constant { ty: owner.to_owned(), value: format!("{owner}::{body}") });
    }
    Some(match api.items.get(body)? {
        constant @ Item::Constant { .. } => constant.clone(),
        Item::Function(_) | Item::Enum { .. } | Item::Rename(_) => Item::Rename(body.to_owned()),
        _ => Item::Alias(Type::Named(body.to_owned())),
    })
}

/// Each macro's name and body.
#[derive(Clone, Debug, Default)]
struct Macros(Rc<RefCell<Vec<(String, String)>>>);

impl ParseCallbacks for Macros {
    fn modify_macro(&self, name: &str, tokens: &mut Vec<Token>) {
        let body = tokens[1..].iter().map(|token| String::from_utf8_lossy(&token.raw));
        let body = body.filter(|token| !token.starts_with("//") && !token.starts_with("/*"));
        self.0.borrow_mut().push((name.to_owned(), body.collect()));
    }
}

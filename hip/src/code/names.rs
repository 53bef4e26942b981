//! Finds a symbol by the name that the source gave it.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::{Error, ErrorKind, Result};

/// Starts the name of an alias: a pointer, added to a program, to what a C++ expression names.
pub(super) const ALIAS_PREFIX: &str = "__hip_alias_";

/// The name of the alias for an expression such as `scale<float>`.
pub(crate) fn alias(expression: &str) -> String {
    let digits = without_spacing(expression).into_bytes().into_iter().map(|b| format!("{b:02x}"));
    digits.fold(ALIAS_PREFIX.to_owned(), |name, digits| name + &digits)
}

/// Each alias in a code object, and the symbol that it points to.
#[derive(Default)]
pub(crate) struct Aliases(pub BTreeMap<String, Arc<str>>);

impl Aliases {
    /// Finds `name` among `items`, which are sorted by `symbol`. `what` is for the error.
    pub fn find<'a, T>(
        &self,
        what: &str,
        name: &str,
        items: &'a [T],
        symbol: impl Fn(&T) -> &str,
    ) -> Result<&'a T> {
        let exactly = |name: &str| items.binary_search_by(|item| symbol(item).cmp(name)).ok();
        if let Some(index) = exactly(name).or_else(|| exactly(self.0.get(&alias(name))?)) {
            return Ok(&items[index]);
        }

        let stems = mangled_stems(name);
        let starting_with = |stem: &String| {
            let start = items.partition_point(|item| symbol(item) < stem.as_str());
            let len = items[start..].partition_point(|item| symbol(item).starts_with(stem));
            // What follows a name is `I` for a template's arguments, and else the parameters.
            let (len_of_stem, symbol) = (stem.len(), &symbol);
            let matches = items[start..start + len].iter();
            matches.filter(move |item| !symbol(item)[len_of_stem..].starts_with('I'))
        };
        let overloads: Vec<_> = stems.iter().flat_map(starting_with).collect();
        let message = match overloads[..] {
            [item] => return Ok(item),
            [] if items.is_empty() => format!("there is no {what} named {name:?}, nor any other"),
            [] => {
                let all = listed(items.iter().map(&symbol));
                format!("there is no {what} named {name:?}, only {all}")
            }
            _ => {
                let all = listed(overloads.iter().map(|item| symbol(item)));
                format!("{name:?} is overloaded, so it must be named as one of {all}")
            }
        };
        let error = Error::new(ErrorKind::NotFound, message);
        Err(if name.contains('<') {
            error.with_remedy(format!("compile with `Program::instantiate({name:?})`"))
        } else {
            error
        })
    }
}

/// Keeps only the spaces that separate words, as in `unsigned int`.
fn without_spacing(expression: &str) -> String {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let mut text = String::with_capacity(expression.len());
    for part in expression.trim_start().trim_start_matches('&').split_whitespace() {
        if text.ends_with(is_word) && part.starts_with(is_word) {
            text.push(' ');
        }
        text.push_str(part);
    }
    text
}

/// How the Itanium ABI starts the symbol of `path`, with external and with internal linkage.
fn mangled_stems(path: &str) -> [String; 2] {
    let mangle = |name: &str| format!("{}{name}", name.len());
    let path = path.trim_start_matches("::");
    ["", "L"].map(|linkage| match path.rsplit_once("::") {
        None => format!("_Z{linkage}{}", mangle(path)),
        Some((scopes, name)) => {
            let scopes: String = scopes.split("::").map(mangle).collect();
            format!("_ZN{scopes}{linkage}{}E", mangle(name))
        }
    })
}

fn listed<'a>(names: impl ExactSizeIterator<Item = &'a str>) -> String {
    const SHOWN: usize = 12;
    let hidden = names.len().saturating_sub(SHOWN);
    let list = names.take(SHOWN).collect::<Vec<_>>().join(", ");
    if hidden == 0 { list } else { format!("{list} and {hidden} more") }
}

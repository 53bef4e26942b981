//! What a piece of code may come to execute, judged by names alone.
//!
//! It errs towards yes. A struct counts as all of its methods, overloads count as each other, and
//! whatever can run without being named, such as an operator, counts as reached from everywhere.

use std::collections::{HashMap, HashSet};

use crate::read::{Function, Outline, Syntax};

/// The functions of include/hip_host/wavefront.h.
pub(super) fn is_wavefront_operation(name: &str) -> bool {
    const STEMS: &[&str] =
        &["__shfl", "__ballot", "__any", "__all", "__match_", "__activemask", "__syncwarp"];
    STEMS.iter().any(|stem| name.starts_with(stem))
}

/// Whether a built-in function suspends its thread.
pub(super) fn waits(name: &str) -> bool {
    name.starts_with("__syncthreads") || is_wavefront_operation(name)
}

/// The names through which code reaches something of interest.
pub(super) struct Reach<'a> {
    is_seed: Box<dyn Fn(Syntax<'_>) -> bool + 'a>,
    names: HashSet<&'a str>,
    /// Whether code can reach it while naming nothing.
    everywhere: bool,
    /// Whether some struct reaches it. A template may be handed any of them.
    through_types: bool,
}

impl<'a> Reach<'a> {
    /// `is_seed` picks the nodes of interest.
    pub fn new(outline: &Outline<'a>, is_seed: impl Fn(Syntax<'_>) -> bool + 'a) -> Self {
        let mut reach = Self {
            is_seed: Box::new(is_seed),
            names: HashSet::new(),
            everywhere: false,
            through_types: false,
        };
        let kernels: HashSet<_> =
            outline.kernels.iter().map(|kernel| kernel.item.start()).collect();
        let items: Vec<_> =
            outline.items.iter().filter(|item| !kernels.contains(&item.start())).collect();
        let mut users: HashMap<&str, Vec<usize>> = HashMap::new();
        let mut pending = Vec::new();
        for (index, item) in items.iter().enumerate() {
            for node in item.descendants() {
                if reach.is_seed(node) {
                    pending.push(index);
                } else if node.is_name() {
                    users.entry(node.text()).or_default().push(index);
                }
            }
        }
        let mut done = HashSet::new();
        while let Some(index) = pending.pop() {
            if !done.insert(index) {
                continue;
            }
            let defined = defined_names(*items[index]);
            reach.everywhere |= defined.is_none();
            reach.through_types |= !is_free_function(*items[index]);
            for name in defined.into_iter().flatten() {
                reach.names.insert(name);
                pending.extend(users.remove(name).into_iter().flatten());
            }
        }
        reach
    }

    pub fn is_seed(&self, node: Syntax<'_>) -> bool {
        (self.is_seed)(node)
    }

    pub fn is_reached_through_types(&self) -> bool {
        self.through_types
    }

    /// Whether `code` is, or names, something that reaches a seed.
    pub fn is_named_in(&self, code: Syntax<'_>) -> bool {
        code.descendants()
            .any(|node| self.is_seed(node) || node.is_name() && self.names.contains(node.text()))
    }

    /// Whether a kernel may reach a seed by a way that no name in its body shows.
    pub fn is_hidden_from(&self, kernel: &Function<'_>) -> bool {
        let handed_in = |parameter: &Syntax<'_>| match parameter.field("type") {
            None => self.through_types,
            // Any value but a number may be a function.
            Some(ty) => {
                let is_bare =
                    parameter.field("declarator").is_none_or(|name| name.is("identifier"));
                !(self.names.is_empty() || ty.is_number_type() && is_bare)
            }
        };
        self.everywhere
            || kernel.template.is_some_and(|list| list.children().iter().any(handed_in))
            || self.is_named_in(kernel.parameters)
    }

    /// Whether a kernel may reach a seed in other code than its own.
    pub fn is_called_by(&self, kernel: &Function<'_>) -> bool {
        self.is_hidden_from(kernel)
            || kernel
                .body
                .descendants()
                .any(|node| node.is_name() && self.names.contains(node.text()))
    }

    pub fn is_reached_by(&self, kernel: &Function<'_>) -> bool {
        self.is_hidden_from(kernel) || self.is_named_in(kernel.body)
    }
}

/// Whether `item` defines a function that is outside any class or namespace qualifier.
fn is_free_function(item: Syntax<'_>) -> bool {
    let inner = if item.is("template_declaration") { item.children().pop() } else { Some(item) };
    let function = inner.filter(|inner| inner.is("function_definition"));
    let name = function.and_then(|function| function.field("declarator")?.declared_name());
    name.is_some_and(|name| name.is("identifier"))
}

/// The names by which other code can use a declaration, or `None` if it may be used unnamed.
fn defined_names(item: Syntax<'_>) -> Option<Vec<&str>> {
    if item.is("template_declaration") {
        return defined_names(item.children().pop()?);
    }
    let mut names = Vec::new();
    for declarator in item.fields("declarator") {
        let name = declarator.declared_name()?;
        // `begin`, `end` and `get` are called by range-for and by structured bindings.
        let last = name.last_name();
        if name.text().contains("operator") && !name.is("identifier")
            || matches!(last, "begin" | "end" | "get")
        {
            return None;
        }
        names.extend(name.names().chain([last]));
    }
    for part in [Some(item), item.field("type")].into_iter().flatten() {
        if part.is("alias_declaration")
            || part.kind().ends_with("_specifier") && part.field("body").is_some()
        {
            names.extend(part.field("name").map(Syntax::last_name));
            // Methods too, so that their calls are seen where they are made.
            let functions = part.descendants().filter(|node| node.is("function_declarator"));
            names.extend(functions.filter_map(Syntax::declared_name).map(Syntax::last_name));
        }
    }
    if item.is("using_declaration") {
        names.extend(item.names());
    }
    (!names.is_empty() && !item.has_error()).then_some(names)
}

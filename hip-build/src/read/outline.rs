//! What a file declares outside its functions.

use super::{Expanded, Mark, MarkKind, Syntax};

#[derive(Default)]
pub(crate) struct Outline<'a> {
    pub kernels: Vec<Function<'a>>,
    /// The other functions that are defined at namespace scope.
    pub functions: Vec<Function<'a>>,
    /// Explicit instantiations of kernel templates, such as `sum<float>`, and their offsets.
    pub instances: Vec<(String, usize)>,
    pub records: Vec<Record<'a>>,
    /// The full names of the `__device__` and `__constant__` variables.
    pub globals: Vec<String>,
    /// Those of the `extern __shared__` arrays that are outside any function.
    pub dynamic_shared: Vec<String>,
    /// Every declaration at namespace scope.
    pub items: Vec<Syntax<'a>>,
    /// The `"C"` of each `extern "C"`.
    pub linkages: Vec<Syntax<'a>>,
    /// The offset of a `__global__` that belongs to no function that could be read.
    pub unreadable: Option<usize>,
}

/// A function's definition.
pub(crate) struct Function<'a> {
    /// The name with its namespaces.
    pub path: String,
    /// The definition with its template header.
    pub item: Syntax<'a>,
    pub template: Option<Syntax<'a>>,
    pub name: Syntax<'a>,
    pub parameters: Syntax<'a>,
    pub body: Syntax<'a>,
    /// The arguments of `__launch_bounds__`, in their parentheses.
    pub bounds: Option<&'a str>,
}

/// A struct whose data members are all public and plain.
pub(crate) struct Record<'a> {
    pub path: String,
    pub template: Option<Syntax<'a>>,
    pub fields: Vec<Member<'a>>,
    pub at: usize,
}

/// A struct's field or a function's parameter.
#[derive(Clone, Copy)]
pub(crate) struct Member<'a> {
    pub name: Option<&'a str>,
    /// `size_t` is one of the fixed-width types to C++, but `usize` to Rust.
    pub is_size: bool,
}

impl<'a> Member<'a> {
    fn new(declaration: Syntax<'a>, declarator: Option<Syntax<'a>>) -> Self {
        let name = declarator.and_then(Syntax::declared_name).map(Syntax::text);
        let spelling = declaration.field("type").map(Syntax::last_name);
        Self { name, is_size: matches!(spelling, Some("size_t" | "ptrdiff_t")) }
    }
}

impl<'a> Function<'a> {
    /// The declarations of its parameters.
    pub fn declarations(&self) -> Vec<Syntax<'a>> {
        self.parameters
            .children()
            .into_iter()
            .filter(|declaration| declaration.text() != "void")
            .collect()
    }

    pub fn members(&self) -> Vec<Member<'a>> {
        let member =
            |declaration: Syntax<'a>| Member::new(declaration, declaration.field("declarator"));
        self.declarations().into_iter().map(member).collect()
    }

    /// What makes another function a template with the same parameters.
    pub fn header(&self) -> String {
        self.template.map_or(String::new(), |list| format!("template {} ", list.text()))
    }

    /// Whether this defines one instance of a template, as `template <> void f<int>()` does.
    pub fn is_specialisation(&self) -> bool {
        self.template.is_some_and(|parameters| parameters.children().is_empty())
    }
}

impl<'a> Outline<'a> {
    pub fn new(root: Syntax<'a>, expanded: &'a Expanded) -> Self {
        let mut reader = Reader { outline: Self::default(), expanded, marks_from: 0 };
        reader.scope(root, "");
        let rest = expanded.marks_in(reader.marks_from..usize::MAX);
        reader.refuse_kernels(rest);
        reader.outline
    }
}

struct Reader<'a> {
    outline: Outline<'a>,
    expanded: &'a Expanded,
    /// A qualifier may stand before its declaration, so each owns the marks since the last.
    marks_from: usize,
}

impl<'a> Reader<'a> {
    fn scope(&mut self, list: Syntax<'a>, prefix: &str) {
        list.children().into_iter().for_each(|item| self.item(item, prefix));
    }

    fn item(&mut self, item: Syntax<'a>, prefix: &str) {
        match (item.kind(), item.field("body")) {
            ("declaration_list", _) => self.scope(item, prefix),
            ("namespace_definition", Some(body)) => match item.field("name") {
                Some(name) => {
                    self.scope(body, &format!("{prefix}{}::", name.tidy().replace(' ', "")))
                }
                None => self.scope(body, prefix),
            },
            ("linkage_specification", Some(body)) => {
                self.outline.linkages.extend(item.field("value"));
                self.item(body, prefix);
            }
            _ => {
                self.outline.items.push(item);
                self.declaration(item, prefix);
                self.marks_from = item.end();
            }
        }
    }

    fn declaration(&mut self, item: Syntax<'a>, prefix: &str) {
        let template = item.field("parameters").filter(|_| item.is("template_declaration"));
        let inner = template.and_then(|_| item.children().pop()).unwrap_or(item);
        self.records(inner, template, prefix);

        let body = inner.field("body").filter(|_| inner.is("function_definition"));
        let head_end = body.map_or(item.end(), Syntax::start);
        let marks = self.expanded.marks_in(self.marks_from..head_end);
        self.refuse_kernels(self.expanded.marks_in(head_end..item.end()));
        let has = |kind| marks.iter().any(|mark| mark.kind == kind);
        let declarators = inner.fields("declarator");
        let function_of = |declarator: &Syntax<'a>| {
            let function = declarator.layers().find(|layer| layer.is("function_declarator"))?;
            let name =
                function.field("declarator").filter(|name| !name.kind().ends_with("declarator"))?;
            Some((name, function.field("parameters")?))
        };

        let signature = declarators.first().and_then(function_of);
        let path =
            signature.map(|(name, _)| format!("{prefix}{}", name.tidy())).unwrap_or_default();
        let kernel_marks = marks.iter().filter(|mark| mark.kind == MarkKind::Global).count();

        if let (Some((name, parameters)), Some(body), 0 | 1) = (signature, body, kernel_marks) {
            let bounds = marks.iter().find_map(|mark| match &mark.kind {
                MarkKind::Bounds(arguments) => Some(arguments.as_str()),
                _ => None,
            });
            let Outline { kernels, functions, .. } = &mut self.outline;
            let list = if kernel_marks == 1 { kernels } else { functions };
            list.push(Function { path, item, template, name, parameters, body, bounds });
        } else if kernel_marks > 0 {
            if signature.is_none() || kernel_marks > 1 || item.has_error() {
                self.refuse_kernels(marks);
            } else if item.is("template_instantiation") && path.ends_with('>') {
                self.outline.instances.push((path, item.start()));
            }
        } else if item.has_word("extern") && item.has_word("thread_local") {
            let names = item.declared_names().into_iter();
            self.outline.dynamic_shared.extend(names.map(|name| format!("{prefix}{name}")));
        } else if has(MarkKind::Device) && !has(MarkKind::Shared) && item.is("declaration") {
            let is_defined = |declarator: &Syntax<'_>| {
                !item.has_word("extern") || declarator.is("init_declarator")
            };
            let variables = declarators.iter().filter(|d| !d.declares_function() && is_defined(d));
            let names = variables.filter_map(|declarator| declarator.declared_name());
            self.outline.globals.extend(names.map(|name| format!("{prefix}{}", name.tidy())));
        }
    }

    fn refuse_kernels(&mut self, marks: &[Mark]) {
        let kernel = marks.iter().find(|mark| mark.kind == MarkKind::Global);
        self.outline.unreadable = self.outline.unreadable.or(kernel.map(|mark| mark.at));
    }

    /// Notes the struct that `declaration` defines, if it does, and those inside that.
    fn records(&mut self, declaration: Syntax<'a>, template: Option<Syntax<'a>>, prefix: &str) {
        let specifier = declaration.field("type").unwrap_or(declaration);
        let ("struct_specifier" | "class_specifier", Some(body)) =
            (specifier.kind(), specifier.field("body"))
        else {
            return;
        };
        let alias = declaration.field("declarator").filter(|_| declaration.is("type_definition"));
        let is_simple = |name: &Syntax<'_>| name.is("type_identifier");
        let own_name = specifier.field("name");
        if own_name.is_some_and(|name| !is_simple(&name)) {
            return;
        }
        let Some(name) = alias.filter(is_simple).or(own_name) else { return };
        let path = format!("{prefix}{}", name.text());

        let mut is_public = specifier.is("struct_specifier");
        let mut is_plain = !specifier.children().iter().any(|part| part.is("base_class_clause"));
        let mut fields = Vec::new();
        for member in body.children() {
            if member.is("access_specifier") {
                is_public = member.text() == "public";
            } else if member.is("field_declaration") && !member.has_word("static") {
                if is_public && template.is_none() {
                    self.records(member, None, &format!("{path}::"));
                }
                let declarators = member.fields("declarator");
                let is_anonymous =
                    |ty: Syntax<'_>| !ty.is("enum_specifier") && ty.field("name").is_none();
                is_plain &=
                    !declarators.is_empty() || !member.field("type").is_some_and(is_anonymous);
                is_plain &= !member.children().iter().any(|part| part.is("bitfield_clause"));
                for declarator in
                    declarators.into_iter().filter(|declarator| !declarator.declares_function())
                {
                    is_plain &= is_public && !declarator.is("reference_declarator");
                    fields.push(Member::new(member, Some(declarator)));
                }
            }
        }
        if is_plain && fields.iter().all(|field| field.name.is_some()) {
            self.outline.records.push(Record { path, template, fields, at: specifier.start() });
        }
    }
}

//! The syntax tree, with each node's text at hand.

use std::iter;
use std::ops::{ControlFlow, Range};

use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree};

use super::Expanded;
use crate::MAX_SOURCE_BYTES;
use crate::error::{Error, Result};
use crate::sources::too_large;

/// The deepest nesting that is accepted. A chain of `+` or `else if` nests once for each link.
const MAX_DEPTH: u32 = 4096;
/// Enough for the recursive walks at that depth.
pub(crate) const STACK_BYTES: usize = 64 << 20;

pub(crate) fn parse(expanded: &Expanded, file: &str) -> Result<Tree> {
    let text = expanded.plain.as_bytes();
    if text.len() > MAX_SOURCE_BYTES {
        return Err(too_large(file));
    }
    let mut parser = Parser::new();
    let language = tree_sitter_cpp::LANGUAGE.into();
    parser.set_language(&language).map_err(|cause| Error::new(cause.to_string()))?;

    // The parser reports every hundred steps, and real code takes a few steps for each byte.
    let mut reports_left = text.len() + 1000;
    let mut progress = |_: &ParseState| {
        reports_left = reports_left.saturating_sub(1);
        if reports_left > 0 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let options = ParseOptions::new().progress_callback(&mut progress);
    let mut read = |offset: usize, _| text.get(offset..).unwrap_or_default();
    let tree = (parser.parse_with_options(&mut read, None, Some(options)))
        .ok_or_else(|| Error::new(format!("{file} is too tangled to parse")))?;

    let mut pending = vec![(Syntax::root(&tree, expanded), 0)];
    while let Some((node, depth)) = pending.pop() {
        if depth > MAX_DEPTH {
            let place = expanded.location(node.start());
            return Err(Error::new(format!("{place}: code nests more than {MAX_DEPTH} deep")));
        }
        pending.extend(node.children().into_iter().map(|child| (child, depth + 1)));
    }
    Ok(tree)
}

#[derive(Clone, Copy)]
pub(crate) struct Syntax<'a> {
    node: Node<'a>,
    source: &'a str,
}

impl PartialEq for Syntax<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.node == other.node
    }
}

impl<'a> Syntax<'a> {
    pub fn root(tree: &'a Tree, expanded: &'a Expanded) -> Self {
        Self { node: tree.root_node(), source: &expanded.plain }
    }

    fn with(self, node: Node<'a>) -> Self {
        Self { node, ..self }
    }

    /// Tells the nodes of one tree apart.
    pub fn id(self) -> usize {
        self.node.id()
    }

    pub fn kind(self) -> &'a str {
        self.node.kind()
    }

    pub fn is(self, kind: &str) -> bool {
        self.kind() == kind
    }

    pub fn range(self) -> Range<usize> {
        self.node.byte_range()
    }

    pub fn start(self) -> usize {
        self.node.start_byte()
    }

    pub fn end(self) -> usize {
        self.node.end_byte()
    }

    pub fn text(self) -> &'a str {
        self.source.get(self.range()).unwrap_or_default()
    }

    /// The text on one line, with single spaces.
    pub fn tidy(self) -> String {
        self.text().split_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// Whether the text is `tokens`, spacing apart.
    pub fn spells(self, tokens: &str) -> bool {
        self.text().chars().filter(|c| !c.is_whitespace()).eq(tokens.chars())
    }

    pub fn has_error(self) -> bool {
        self.node.has_error()
    }

    pub fn parent(self) -> Option<Self> {
        self.node.parent().map(|node| self.with(node))
    }

    pub fn field(self, name: &str) -> Option<Self> {
        self.node.child_by_field_name(name).map(|node| self.with(node))
    }

    pub fn field_text(self, name: &str) -> &'a str {
        self.field(name).map_or("", Self::text)
    }

    pub fn fields(self, name: &str) -> Vec<Self> {
        self.node
            .children_by_field_name(name, &mut self.node.walk())
            .map(|node| self.with(node))
            .collect()
    }

    /// The children that are not mere punctuation or keywords.
    pub fn children(self) -> Vec<Self> {
        self.node.named_children(&mut self.node.walk()).map(|node| self.with(node)).collect()
    }

    /// Whether a child is exactly `word`, as `static` is of a static declaration.
    pub fn has_word(self, word: &str) -> bool {
        self.node.children(&mut self.node.walk()).any(|node| self.with(node).text() == word)
    }

    /// This node and all below it, in source order, not looking inside those that `enter` refuses.
    pub fn walk(self, enter: impl Fn(Self) -> bool) -> impl Iterator<Item = Self> {
        let mut pending = vec![self];
        iter::from_fn(move || {
            let node = pending.pop()?;
            if enter(node) {
                pending.extend(node.children().into_iter().rev());
            }
            Some(node)
        })
    }

    pub fn descendants(self) -> impl Iterator<Item = Self> {
        self.walk(|_| true)
    }

    /// As [`descendants`](Self::descendants), without the bodies of lambdas and local classes.
    pub fn own_code(self) -> impl Iterator<Item = Self> {
        self.walk(|node| !matches!(node.kind(), "lambda_expression" | "field_declaration_list"))
    }

    /// Every name that is looked up in scope, which a member's is not.
    pub fn names(self) -> impl Iterator<Item = &'a str> {
        let is_name = |node: &Self| {
            matches!(node.kind(), "identifier" | "type_identifier" | "namespace_identifier")
        };
        self.descendants().filter(is_name).map(Self::text)
    }

    /// Whether this is one word that names something, which may be a member.
    pub fn is_name(self) -> bool {
        self.kind().ends_with("identifier") && !self.is("qualified_identifier")
    }

    /// The `x` of `&x`.
    pub fn addressed(self) -> Option<Self> {
        let is_address = self.is("pointer_expression") && self.field_text("operator") == "&";
        self.field("argument").filter(|_| is_address)
    }

    /// The variable that an lvalue is part of: `v` in `(v.a).b`.
    pub fn owner(self) -> Option<Self> {
        let lvalue = self.without_parentheses();
        match lvalue.kind() {
            "identifier" => Some(lvalue),
            "field_expression" if lvalue.field_text("operator") == "." => {
                lvalue.field("argument")?.owner()
            }
            _ => None,
        }
    }

    /// Whether this names a built-in type, such as `float`, `unsigned` or `size_t`.
    pub fn is_number_type(self) -> bool {
        matches!(self.kind(), "primitive_type" | "sized_type_specifier")
            || matches!(
                self.text(),
                "uint"
                    | "ulong"
                    | "std::size_t"
                    | "std::uint32_t"
                    | "std::int32_t"
                    | "std::uint64_t"
                    | "std::int64_t"
            )
    }

    pub fn without_parentheses(mut self) -> Self {
        while let ("parenthesized_expression" | "condition_clause", &[inner]) =
            (self.kind(), &self.children()[..])
        {
            self = inner;
        }
        self
    }

    /// A declarator's layers from the outside in, such as pointer, array, name.
    pub fn layers(self) -> impl Iterator<Item = Self> {
        iter::successors(Some(self), |layer| match layer.kind() {
            "reference_declarator" | "parenthesized_declarator" | "variadic_declarator" => {
                layer.children().pop()
            }
            "attributed_declarator" => layer.children().first().copied(),
            _ => layer.field("declarator"),
        })
    }

    /// The name at the heart of a declarator, unless it is abstract.
    pub fn declared_name(self) -> Option<Self> {
        self.layers().last().filter(|name| !name.kind().ends_with("declarator"))
    }

    /// The names in a declaration's declarators.
    pub fn declared_names(self) -> Vec<&'a str> {
        let declarators = self.fields("declarator").into_iter();
        declarators.filter_map(Self::declared_name).map(Self::text).collect()
    }

    /// Tells the declarator `f(int)` from `(*f)(int)`: the layer next to the name decides.
    pub fn declares_function(self) -> bool {
        let layers = self.layers().filter(|layer| layer.kind().ends_with("declarator"));
        layers.last().is_some_and(|layer| layer.is("function_declarator"))
    }

    /// The last part of a name, without template arguments: `c` in `a::b.c<d>`.
    pub fn last_name(self) -> &'a str {
        let parts = iter::successors(Some(self), |part| part.field("name").or(part.field("field")));
        parts.last().map_or("", Self::text)
    }
}

//! Changes to a text, by offset.

use std::ops::Range;

/// Replacements that do not overlap. Insertions at one offset keep the order they were made in.
#[derive(Clone, Default)]
pub(super) struct Edits(Vec<(Range<usize>, String)>);

impl Edits {
    pub fn replace(&mut self, range: Range<usize>, text: impl Into<String>) {
        self.0.push((range, text.into()));
    }

    pub fn insert(&mut self, offset: usize, text: impl Into<String>) {
        self.replace(offset..offset, text);
    }

    /// `range` of `text`, with the edits inside it made. One inside a replaced part is dropped.
    pub fn apply(&self, text: &str, range: Range<usize>) -> String {
        let mut edits: Vec<_> = self
            .0
            .iter()
            .filter(|(at, _)| range.start <= at.start && at.end <= range.end)
            .collect();
        edits.sort_by_key(|(at, _)| (at.start, !at.is_empty()));
        let mut result = String::new();
        let mut copied = range.start;
        for (at, replacement) in edits {
            if at.start >= copied {
                result.extend([&text[copied..at.start], replacement]);
                copied = at.end;
            }
        }
        result + &text[copied..range.end]
    }
}

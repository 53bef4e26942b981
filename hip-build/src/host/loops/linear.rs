//! Finds the variables that rise by one from each thread of a row to the next.
//!
//! They are nearly always computed in unsigned arithmetic, and GCC does not vectorise a loop whose
//! addresses may wrap round. So each row is first *surveyed*: such a variable is computed for the
//! row's two ends, and if it has not wrapped, the loop then just counts it up.

use super::Writer;
use crate::read::Syntax;

/// The length of `Bases` in include/hip_host/loops.h.
const MAX_LINEAR: usize = 12;

/// How a value changes with `threadIdx.x`.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Slope {
    Zero,
    One,
    Unknown,
}

impl Writer<'_> {
    /// The slope of a pure expression.
    pub fn slope(&self, node: Syntax<'_>) -> Slope {
        let of = |field| node.field(field).map_or(Slope::Unknown, |part| self.slope(part));
        match (node.kind(), node.field_text("operator")) {
            _ if super::facts::is_index(node, "threadIdx.x") || node.spells("(int)threadIdx.x") => {
                Slope::One
            }
            ("identifier", _) => {
                self.variable(node.text()).map_or(Slope::Zero, |variable| variable.slope)
            }
            ("parenthesized_expression", _) => {
                node.children().pop().map_or(Slope::Unknown, |inner| self.slope(inner))
            }
            ("binary_expression", operator @ ("+" | "-")) => match (of("left"), of("right")) {
                (slope, Slope::Zero) => slope,
                (Slope::Zero, slope) if operator == "+" => slope,
                _ => Slope::Unknown,
            },
            _ if node.children().into_iter().all(|part| self.slope(part) == Slope::Zero) => {
                Slope::Zero
            }
            _ => Slope::Unknown,
        }
    }

    /// `value`, which was initialised from `source`, in a form that vectorises if it can have one.
    pub fn counted_up(&mut self, value: &str, source: Syntax<'_>) -> Option<String> {
        if self.slope(source) != Slope::One
            || !self.region.is_surveyed()
            || self.linear_count == MAX_LINEAR
        {
            return None;
        }
        self.linear_count += 1;
        Some(format!(
            "hip_thread.linear<{}, decltype({})>({value})",
            self.linear_count - 1,
            source.text()
        ))
    }
}

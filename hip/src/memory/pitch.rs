//! The layout of 2D and 3D arrays.

use crate::{Error, ErrorKind, Result};

/// How a 2D or 3D array lies in a flat buffer, in elements.
///
/// To start a copy at a corner other than the first, slice the buffer from that corner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pitch {
    /// From the start of one row to the start of the next.
    pub row: usize,
    /// From the start of one plane to the start of the next. Unused when the depth is 1.
    pub plane: usize,
}

impl Pitch {
    /// The pitch of a 2D array whose rows start `row` elements apart.
    pub const fn rows(row: usize) -> Self {
        Self { row, plane: 0 }
    }

    /// The pitch of a 3D array whose planes have `height` rows of `row` elements.
    pub const fn planes(row: usize, height: usize) -> Self {
        Self { row, plane: row.saturating_mul(height) }
    }

    /// Checks that a box that is not empty fits in `len` elements, and does not overlap itself.
    pub(super) fn check(self, side: &str, len: usize, extent: [usize; 3]) -> Result<()> {
        let invalid =
            |why| Err(Error::new(ErrorKind::InvalidArgument, format!("the {side}'s {why}")));
        let [width, height, depth] = extent;
        let mut span = width;
        for (name, pitch, count) in [("row", self.row, height), ("plane", self.plane, depth)] {
            if count > 1 && pitch < span {
                return invalid(format!("{name} pitch, {pitch}, is less than one {name}, {span}"));
            }
            match pitch.checked_mul(count - 1).and_then(|start| start.checked_add(span)) {
                Some(end) if end <= len => span = end,
                _ => {
                    return invalid(format!("{len} elements cannot hold {extent:?} with {self:?}"));
                }
            }
        }
        Ok(())
    }
}

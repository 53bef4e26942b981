//! The one argument of every built-in kernel. These types mirror common.hip.

use bytemuck::{Pod, Zeroable};

use crate::call::{self, Address, Operand, Placement, Value, Vector};

/// A matrix with any strides, or a batch of them.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Matrix {
    first: u64,
    row_step: i64,
    column_step: i64,
    batch_step: i64,
    conjugate: u32,
    listed: u32,
}

// A view fits in memory, so no stride or offset here passes `i64`.
impl Matrix {
    pub fn at(first: Address) -> Self {
        Self { first: first.0 as u64, ..Self::default() }
    }

    /// `op(matrix)`.
    pub fn of(matrix: call::Matrix) -> Self {
        let stored = Self { row_step: 1, column_step: matrix.ld as i64, ..Self::at(matrix.first) };
        let stored = stored.conjugated(matrix.op.conjugate);
        if matrix.op.transpose { stored.transposed() } else { stored }
    }

    pub fn column(vector: Vector) -> Self {
        Self { row_step: vector.stride as i64, ..Self::at(vector.first) }
    }

    /// `list` is where the addresses of a listed operand are on the device.
    pub fn operand(operand: &Operand, list: Option<Address>) -> Self {
        let (first, stride) = match operand.placement {
            Placement::Strided { first, stride } => (first, stride),
            Placement::Listed(_) => (list.expect("a listed call has a table"), 0),
        };
        let one = Self::of(call::Matrix { first, ld: operand.ld, op: operand.op });
        Self { batch_step: stride as i64, listed: list.is_some().into(), ..one }
    }

    pub fn conjugated(self, conjugate: bool) -> Self {
        Self { conjugate: conjugate.into(), ..self }
    }

    pub fn transposed(self) -> Self {
        Self { row_step: self.column_step, column_step: self.row_step, ..self }
    }

    /// What is below and right of an element, that element included. One takes `size` bytes.
    pub fn from(self, row: usize, column: usize, size: usize) -> Self {
        let offset = row as i64 * self.row_step + column as i64 * self.column_step;
        Self { first: self.first.wrapping_add_signed(offset * size as i64), ..self }
    }

    /// The first `rows` rows, last to first.
    pub fn upside_down(self, rows: usize, size: usize) -> Self {
        Self { row_step: -self.row_step, ..self.from(rows - 1, 0, size) }
    }
}

/// Which variant of its job a kernel does.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct Mode(u64);

impl Mode {
    pub const PLAIN: Self = Self(0);
    pub const UPPER: Self = Self(1);
    pub const LOWER: Self = Self(2);
    pub const AXPY: Self = Self(3);
    pub const SCAL: Self = Self(4);
    pub const COPY: Self = Self(5);
    pub const SWAP: Self = Self(6);
    pub const DOT: Self = Self(7);
    pub const NRM2: Self = Self(8);
    pub const ASUM: Self = Self(9);
    pub const IAMAX: Self = Self(10);
    pub const UNIT_DIAGONAL: Self = Self(11);
}

#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Arguments {
    pub a: Matrix,
    pub b: Matrix,
    pub c: Matrix,
    pub alpha: [u8; 16],
    pub beta: [u8; 16],
    pub m: usize,
    pub n: usize,
    pub k: usize,
    pub first_block: [usize; 3],
    pub mode: Mode,
}

impl Arguments {
    pub fn scaled(alpha: Value, beta: Value) -> Self {
        Self { alpha: alpha.0, beta: beta.0, ..Self::default() }
    }
}

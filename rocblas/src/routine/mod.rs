//! The public routines. Each checks that its views agree, and reduces them to one [`Call`].
//!
//! Engines write only column-major matrices. A row-major output is the column-major storage of its
//! transpose, so for one of those a routine transposes its whole equation.
//!
//! [`Call`]: crate::call::Call

mod gemm;
mod matrix;
mod reduce;
mod vector;

use hip::Result;

use crate::call::Value;
use crate::view::{RawVector, invalid};

/// `alpha` and the inner size, both zero if either is, so that engines have one such case.
fn product_terms(alpha: Value, k: usize) -> (Value, usize) {
    if alpha.is_zero() || k == 0 { (Value::ZERO, 0) } else { (alpha, k) }
}

#[inline]
fn common_length(routine: &str, x: RawVector, y: RawVector) -> Result<usize> {
    if x.len != y.len {
        return Err(invalid(format!("{routine}: x has {} elements, but y has {}", x.len, y.len)));
    }
    Ok(x.len)
}

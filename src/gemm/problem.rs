//! One product to measure: its types, sizes and transposes.

use std::fmt;
use std::str::FromStr;

use clap::ValueEnum;
use rocblas::Layout;

/// The types of a product.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Type {
    /// f32 throughout
    F32,
    /// f16 matrices, summed in f32
    F16,
    /// f16 throughout, on engines that can sum in f16
    PureF16,
    /// bf16 matrices, summed in f32
    Bf16,
    /// i8 inputs, with i32 sums and output
    I8,
    /// f64 throughout
    F64,
}

/// Which of A and B are stored transposed, in the column-major terms of BLAS.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Transposes {
    /// Neither
    Nn,
    /// B
    Nt,
    /// A, as in a linear layer with M outputs and N tokens
    Tn,
    /// Both
    Tt,
}

impl Transposes {
    /// Whether A is transposed, and whether B is.
    pub fn flags(self) -> [bool; 2] {
        [matches!(self, Self::Tn | Self::Tt), matches!(self, Self::Nt | Self::Tt)]
    }
}

macro_rules! display_as_on_the_command_line {
    ($($value:ty),*) => {$(
        impl fmt::Display for $value {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(self.to_possible_value().ok_or(fmt::Error)?.get_name())
            }
        }
    )*};
}

display_as_on_the_command_line!(Type, Transposes);

/// The sizes of a product. None is zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// The rows of A and C.
    pub m: usize,
    /// The columns of B and C.
    pub n: usize,
    /// The length of each sum.
    pub k: usize,
}

impl Shape {
    pub(super) const fn new(m: usize, n: usize, k: usize) -> Self {
        Self { m, n, k }
    }

    pub(super) const fn cube(size: usize) -> Self {
        Self::new(size, size, size)
    }

    /// Billions of operations a second, if the product takes `seconds`.
    pub(super) fn gflops(self, seconds: f64) -> f64 {
        2e-9 * self.m as f64 * self.n as f64 * self.k as f64 / seconds
    }
}

impl FromStr for Shape {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let size = |size: &str| size.trim().parse::<i32>().ok().filter(|&size| size > 0);
        let sizes = text.split(['x', 'X', '×']).map(|part| Some(size(part)? as usize));
        match sizes.collect::<Option<Vec<_>>>().as_deref() {
            Some(&[size]) => Ok(Self::cube(size)),
            Some(&[m, n, k]) => Ok(Self::new(m, n, k)),
            _ => Err(format!("expected SIZE or MxNxK, with sizes from 1 to {}", i32::MAX)),
        }
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}x{}", self.m, self.n, self.k)
    }
}

/// `C = A B` on dense, column-major matrices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Problem {
    /// The types.
    pub ty: Type,
    /// The sizes.
    pub shape: Shape,
    /// How A and B are stored.
    pub transposes: Transposes,
}

impl Problem {
    /// The layouts of A, B and C.
    pub(super) fn layouts(self) -> [Layout; 3] {
        let Shape { m, n, k } = self.shape;
        let [a, b] = self.transposes.flags();
        [(m, k, a), (k, n, b), (m, n, false)].map(|(rows, cols, transposed)| {
            if transposed { Layout::row_major(rows, cols) } else { Layout::col_major(rows, cols) }
        })
    }
}

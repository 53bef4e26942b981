//! The register-blocked microkernels of the `gemm` crates.
//!
//! Complex products use the real kernels. Seen as real matrices, B and C have twice the rows, and
//! the product is right if each column `a` of A is followed by the column `i a`.

use gemm_common::microkernel::MicroKernelFn;
use num_traits::{ConstOne, Zero};

use super::cpu::Cpu;
use super::number::Number;
use super::view::{Mut, Ref};

/// The kernels of one instruction set.
#[derive(Clone, Copy)]
pub(super) struct Table<R: 'static> {
    /// The elements in a vector register: a power of two.
    lanes: usize,
    vectors: usize,
    cols: usize,
    /// One for each number of vectors and of columns.
    kernels: &'static [MicroKernelFn<R>],
}

pub(super) trait HasKernels: Sized {
    /// The best kernels that `cpu` can run.
    fn table(cpu: Cpu) -> Table<Self>;
}

macro_rules! tables {
    ($($real:ident in $library:ident),*) => {$(
        impl HasKernels for $real {
            fn table(cpu: Cpu) -> Table<Self> {
                macro_rules! table {
                    ($isa:ident, $register_bytes:expr) => {{
                        use $library::microkernel::$isa::$real::{MR_DIV_N, NR, UKR};
                        let lanes = $register_bytes / size_of::<Self>();
                        Table { lanes, vectors: MR_DIV_N, cols: NR, kernels: UKR.as_flattened() }
                    }};
                }
                match cpu {
                    #[cfg(target_arch = "x86_64")]
                    Cpu { avx2: Some(_), .. } if is_x86_feature_detected!("avx512f") => {
                        table!(avx512f, 64)
                    }
                    #[cfg(target_arch = "x86_64")]
                    Cpu { avx2: Some(_), .. } => table!(fma, 32),
                    #[cfg(target_arch = "aarch64")]
                    _ if cfg!(target_feature = "neon") => table!(neon, 16),
                    _ => table!(scalar, size_of::<Self>()),
                }
            }
        }
    )*};
}

tables!(f32 in gemm_f32, f64 in gemm_f64);

/// Multiplies into a tile of C that fits in registers.
#[derive(Clone, Copy)]
pub(super) struct Kernel<T: Number>(Table<T::Real>);

impl<T: Number> Kernel<T> {
    pub fn new(cpu: Cpu) -> Self {
        Self(T::Real::table(cpu))
    }

    /// The rows of the largest tile: a power of two.
    pub fn rows(self) -> usize {
        self.0.vectors * self.0.lanes / T::PARTS
    }

    /// The columns of the largest tile.
    pub fn cols(self) -> usize {
        self.0.cols
    }

    /// The rows of A that are read for a tile of `rows`: whole registers.
    pub fn rows_read(self, rows: usize) -> usize {
        self.vectors(rows) * self.0.lanes / T::PARTS
    }

    fn vectors(self, rows: usize) -> usize {
        (rows * T::PARTS + self.0.lanes - 1) >> self.0.lanes.trailing_zeros()
    }

    /// `c = alpha a b + beta c`, with `a` in the form that the module describes. A zero `beta`
    /// overwrites `c`.
    #[inline(always)]
    pub fn run(
        self,
        alpha: T::Real,
        a: Ref<'_, T>,
        b: Ref<'_, T>,
        beta: T::Real,
        mut c: Mut<'_, T>,
    ) {
        let (rows, cols, depth) = (c.rows(), c.cols(), b.rows() * T::PARTS);
        assert!(a.rows() >= self.rows_read(rows) && a.cols() == depth && b.cols() == cols);
        assert!(a.has_contiguous_columns() && b.has_contiguous_columns());
        let kernel =
            self.0.kernels[(self.vectors(rows) - 1) * self.0.cols..][..self.0.cols][cols - 1];

        let in_reals = |stride: usize| (stride * T::PARTS) as isize;
        let (c, c_ld) = c.raw_parts();
        let (a_first, b_first) = (a.address(0, 0).cast(), b.address(0, 0).cast());
        let (a_ld, b_ld) = (in_reals(a.strides()[1]), in_reals(b.strides()[1]));
        let beta_kind = if beta.is_zero() {
            0
        } else if beta == T::Real::ONE {
            1
        } else {
            2
        };
        // SAFETY: the table is for this processor. The kernel reads `rows_read` by `depth` of `a`
        // and all of `b`, as checked above, and touches only the `rows` by `cols` of `c`. The
        // `gemm` crates name the factor of `c` first.
        unsafe {
            #[rustfmt::skip]
            kernel(
                rows * T::PARTS, cols, depth,
                c.cast(), a_first, b_first,
                in_reals(c_ld), 1, a_ld, 1, b_ld,
                beta, alpha, beta_kind,
                false, false, false, a_first,
            );
        }
    }
}

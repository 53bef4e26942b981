//! GEMM: plain, strided-batched, and batched over separate matrices.

use std::mem;

use half::f16;
use hip::{Access, Queue, Result};

use super::product_terms;
use crate::Blas;
use crate::call::{Call, Gemm, Operand, Placement, Value};
use crate::element::{ElementType, GemmInput, GemmOutput, GemmType};
use crate::view::{BatchMut, BatchRef, Layout, MatMut, MatRef, RawBatch, RawMatrix, invalid};

/// The types and the two factors of a GEMM.
#[derive(Clone, Copy)]
struct Scaling {
    ty: GemmType,
    alpha: Value,
    beta: Value,
}

impl Blas {
    /// Queues `C = alpha A B + beta C`.
    ///
    /// The views may have any mix of layouts. With `beta = 0`, C is not read, so it may hold NaN.
    /// With `alpha = 0` or an inner size of zero, A and B are not read, and C is only scaled.
    ///
    /// ```
    /// use rocblas::{Blas, MatMut, MatRef};
    ///
    /// let device = hip::Device::best();
    /// let (stream, mut blas) = (device.stream()?, Blas::new(device)?);
    /// let a = stream.upload(&[1i8, 2, 3, 4, 5, 6])?;
    /// let mut c = stream.zeros::<i32>(4)?;
    /// let a = MatRef::row_major(&a, 2, 3)?;
    /// blas.gemm(&stream, 1, a, a.t(), 0, MatMut::row_major(&mut c, 2, 2)?)?;
    /// assert_eq!(stream.download(&c)?, [14, 32, 32, 77]);
    /// # Ok::<(), hip::Error>(())
    /// ```
    pub fn gemm<T: GemmInput, O: GemmOutput<T>>(
        &mut self,
        queue: &Queue,
        alpha: T::Accumulator,
        a: MatRef<'_, T>,
        b: MatRef<'_, T>,
        beta: T::Accumulator,
        c: MatMut<'_, O>,
    ) -> Result<()> {
        let operands = [a.raw, b.raw, c.raw].map(|matrix| RawBatch::repeat(matrix, 1));
        self.strided(queue, self.scaling::<T, O>(alpha, beta), operands)
    }

    /// Queues [`gemm`](Self::gemm) for each matrix of three batches of one length.
    ///
    /// ```
    /// use rocblas::{BatchMut, BatchRef, Blas, Layout, MatRef};
    ///
    /// let device = hip::Device::best();
    /// let (stream, mut blas) = (device.stream()?, Blas::new(device)?);
    /// let weights = stream.upload(&[1.0f32, 10.0])?;
    /// let inputs = stream.upload(&[1.0f32, 2.0, 3.0, 4.0, 5.0, 6.0])?;
    /// let mut outputs = stream.zeros::<f32>(3)?;
    ///
    /// let a = BatchRef::broadcast(MatRef::row_major(&weights, 1, 2)?, 3);
    /// let b = BatchRef::new(&inputs, Layout::row_major(2, 1), 3)?;
    /// let c = BatchMut::new(&mut outputs, Layout::row_major(1, 1), 3)?;
    /// blas.gemm_strided_batched(&stream, 1.0, a, b, 0.0, c)?;
    /// assert_eq!(stream.download(&outputs)?, [21.0, 43.0, 65.0]);
    /// # Ok::<(), hip::Error>(())
    /// ```
    pub fn gemm_strided_batched<T: GemmInput, O: GemmOutput<T>>(
        &mut self,
        queue: &Queue,
        alpha: T::Accumulator,
        a: BatchRef<'_, T>,
        b: BatchRef<'_, T>,
        beta: T::Accumulator,
        c: BatchMut<'_, O>,
    ) -> Result<()> {
        self.strided(queue, self.scaling::<T, O>(alpha, beta), [a.raw, b.raw, c.raw])
    }

    /// Queues [`gemm`](Self::gemm) for each matrix of three lists of one length.
    ///
    /// The matrices may be in different buffers, but those of one list must have one layout. On a
    /// GPU this first uploads their addresses, which
    /// [`gemm_strided_batched`](Self::gemm_strided_batched) does not need to. On ROCm 5 that
    /// upload waits for the stream.
    pub fn gemm_batched<T: GemmInput, O: GemmOutput<T>>(
        &mut self,
        queue: &Queue,
        alpha: T::Accumulator,
        a: &[MatRef<'_, T>],
        b: &[MatRef<'_, T>],
        beta: T::Accumulator,
        c: &mut [MatMut<'_, O>],
    ) -> Result<()> {
        let lists = [
            a.iter().map(|matrix| matrix.raw).collect(),
            b.iter().map(|matrix| matrix.raw).collect(),
            c.iter().map(|matrix| matrix.raw).collect(),
        ];
        self.listed(queue, self.scaling::<T, O>(alpha, beta), lists)
    }

    /// Pays now for what the first GEMM of this type would: loading rocBLAS's kernels, which can
    /// take seconds, or compiling the built-in kernel. It waits for a few small products.
    pub fn warm_up(&mut self, ty: GemmType) -> Result<()> {
        const ORDER: usize = 16;
        let stream = self.device().stream()?;
        let bytes = ORDER * ORDER * ElementType::C64.size();
        let (input, mut output) = (stream.zeros::<i8>(bytes)?, stream.zeros::<i8>(bytes)?);
        // Byte matrices stand in for those of `ty`: the buffers have room for the widest type,
        // and zero bytes are a zero in all of them.
        let plain = MatRef::col_major(&input, ORDER, ORDER)?.raw;
        let c = MatMut::col_major(&mut output, ORDER, ORDER)?.raw;
        let adjoint = RawMatrix { conjugate: ty.input().is_complex(), ..plain.t() };

        // rocBLAS keeps the kernels for each pair of operations in a file of their own.
        let forms = [plain, plain.t(), adjoint];
        let forms = &forms[..if adjoint.conjugate { 3 } else { 2 }];
        let scaling = Scaling { ty, alpha: Value::of(ty.accumulator(), 1), beta: Value::ZERO };
        for (&a, &b) in forms.iter().flat_map(|a| forms.iter().map(move |b| (a, b))) {
            self.strided(&stream, scaling, [a, b, c].map(|matrix| RawBatch::repeat(matrix, 1)))?;
        }
        stream.synchronize()
    }

    fn scaling<T: GemmInput, O: GemmOutput<T>>(
        &self,
        alpha: T::Accumulator,
        beta: T::Accumulator,
    ) -> Scaling {
        let (alpha, beta) = (Value::new(alpha), Value::new(beta));
        if O::GEMM == GemmType::F16 && self.is_pure_f16() {
            let narrow = |value: Value| Value::new(f16::from_f32(value.get()));
            return Scaling { ty: GemmType::PureF16, alpha: narrow(alpha), beta: narrow(beta) };
        }
        Scaling { ty: O::GEMM, alpha, beta }
    }

    fn strided(&mut self, queue: &Queue, scaling: Scaling, batches: [RawBatch; 3]) -> Result<()> {
        let count = common_count(batches.map(|batch| batch.count))?;
        let placements = batches.map(|batch| Placement::Strided {
            first: batch.first.region.first,
            // A stride that leads to no element was never checked against the buffer.
            stride: if count > 1 && !batch.first.layout.is_empty() { batch.stride } else { 0 },
        });
        let call = lower(scaling, count, batches.map(|batch| batch.first), placements)?;
        // SAFETY: `lower` made the call from these views.
        unsafe {
            self.submit(queue, &batches.map(|batch| batch.first.region.access), call.as_ref())
        }
    }

    fn listed(
        &mut self,
        queue: &Queue,
        scaling: Scaling,
        lists: [Vec<RawMatrix>; 3],
    ) -> Result<()> {
        let count = common_count(lists.each_ref().map(Vec::len))?;
        let mut call = None;
        if count > 0 {
            for (name, list) in ["A", "B", "C"].into_iter().zip(&lists) {
                check_uniform(name, list)?;
            }
            let placements = lists.each_ref().map(|list| {
                Placement::Listed(list.iter().map(|matrix| matrix.region.first).collect())
            });
            call = lower(scaling, count, lists.each_ref().map(|list| list[0]), placements)?;
        }
        let accesses: Vec<Access> =
            lists.iter().flatten().map(|matrix| matrix.region.access).collect();
        // SAFETY: `lower` made the call from the first view of each list, and the others have the
        // same layout.
        unsafe { self.submit(queue, &accesses, call.as_ref()) }
    }
}

#[inline(always)]
fn common_count([a, b, c]: [usize; 3]) -> Result<usize> {
    if a != c || b != c {
        return Err(invalid(format!(
            "gemm: the batches of A, B and C hold {a}, {b} and {c} matrices"
        )));
    }
    Ok(c)
}

fn check_uniform(name: &str, list: &[RawMatrix]) -> Result<()> {
    let form = |matrix: &RawMatrix| -> (Layout, bool) {
        (matrix.layout.padded(matrix.layout.engine_ld()), matrix.conjugate)
    };
    let Some(index) = list.iter().position(|matrix| form(matrix) != form(&list[0])) else {
        return Ok(());
    };
    let describe = |matrix: RawMatrix| {
        format!("{}{}", if matrix.conjugate { "conjugated " } else { "" }, matrix.layout)
    };
    let (first, other) = (describe(list[0]), describe(list[index]));
    Err(invalid(format!("gemm: {name}[0] is a {first}, but {name}[{index}] is a {other}")))
}

/// The column-major call for `batch` products shaped like these, or `None` if C is empty.
#[inline(always)]
fn lower(
    Scaling { ty, alpha, beta }: Scaling,
    batch: usize,
    [mut a, mut b, mut c]: [RawMatrix; 3],
    [mut a_at, mut b_at, c_at]: [Placement; 3],
) -> Result<Option<Call>> {
    let ((m, k), (b_rows, n), (c_rows, c_cols)) = (a.shape(), b.shape(), c.shape());
    if (b_rows, c_rows, c_cols) != (k, m, n) {
        return Err(invalid(format!(
            "gemm: A is {m}x{k}, B is {b_rows}x{n} and C is {c_rows}x{c_cols}, \
             but they must be m x k, k x n and m x n"
        )));
    }
    if batch == 0 || c.layout.is_empty() {
        return Ok(None);
    }
    if c.layout.is_row_major() {
        (a, b, c) = (b.t(), a.t(), c.t());
        mem::swap(&mut a_at, &mut b_at);
    }
    let ((m, n), (alpha, k)) = (c.shape(), product_terms(alpha, k));
    let operand = |matrix: RawMatrix, placement| {
        let matrix = matrix.lower();
        Operand { placement, ld: matrix.ld, op: matrix.op }
    };
    let (a, b, c) = (operand(a, a_at), operand(b, b_at), operand(c, c_at));
    Ok(Some(Call::Gemm(Gemm { ty, m, n, k, batch, alpha, a, b, beta, c })))
}

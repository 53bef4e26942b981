//! The matrix routines other than GEMM.

use hip::{Error, Queue, Result};

use super::product_terms;
use crate::Blas;
use crate::call::{Call, Diagonal, Geam, Gemv, Ger, Side, Syrk, Triangle, Trsm, Value};
use crate::element::Scalar;
use crate::view::{MatMut, MatRef, RawMatrix, VecMut, VecRef, invalid};

impl Blas {
    /// Queues `y = alpha A x + beta y`. Zero factors and sizes act as in [`gemm`](Self::gemm).
    pub fn gemv<'a, T: Scalar>(
        &mut self,
        queue: &Queue,
        alpha: T,
        a: MatRef<'_, T>,
        x: impl Into<VecRef<'a, T>>,
        beta: T,
        y: impl Into<VecMut<'a, T>>,
    ) -> Result<()> {
        let (a, x, y) = (a.raw, x.into().raw, y.into().raw);
        let (m, k) = a.shape();
        if (x.len, y.len) != (k, m) {
            return Err(wrong_lengths("gemv", a, [k, m], [x.len, y.len]));
        }
        let accesses = [a.region.access, x.region.access, y.region.access];
        let ((alpha, k), beta) = (product_terms(Value::new(alpha), k), Value::new(beta));
        let call =
            Gemv { ty: T::SCALAR, m, k, alpha, a: a.lower(), x: x.lower(), beta, y: y.lower() };
        // SAFETY: the call describes these views, whose shapes agree.
        unsafe { self.submit(queue, &accesses, (m > 0).then_some(&Call::Gemv(call))) }
    }

    /// Queues `A += alpha x yᵀ`.
    pub fn ger<'a, T: Scalar>(
        &mut self,
        queue: &Queue,
        alpha: T,
        x: impl Into<VecRef<'a, T>>,
        y: impl Into<VecRef<'a, T>>,
        a: MatMut<'_, T>,
    ) -> Result<()> {
        self.outer_product(queue, alpha, x.into(), y.into(), false, a)
    }

    /// Queues `A += alpha x conj(y)ᵀ`.
    pub fn gerc<'a, T: Scalar>(
        &mut self,
        queue: &Queue,
        alpha: T,
        x: impl Into<VecRef<'a, T>>,
        y: impl Into<VecRef<'a, T>>,
        a: MatMut<'_, T>,
    ) -> Result<()> {
        self.outer_product(queue, alpha, x.into(), y.into(), T::TYPE.is_complex(), a)
    }

    /// Queues `C = alpha A + beta B`. A matrix whose factor is zero is not read.
    ///
    /// This is also how to change a matrix's layout:
    ///
    /// ```
    /// use rocblas::{Blas, MatMut, MatRef};
    ///
    /// let device = hip::Device::best();
    /// let (stream, mut blas) = (device.stream()?, Blas::new(device)?);
    /// let rows = stream.upload(&[1.0f32, 2.0, 3.0, 4.0, 5.0, 6.0])?;
    /// let mut columns = stream.zeros::<f32>(6)?;
    /// let a = MatRef::row_major(&rows, 2, 3)?;
    /// blas.geam(&stream, 1.0, a, 0.0, a, MatMut::col_major(&mut columns, 2, 3)?)?;
    /// assert_eq!(stream.download(&columns)?, [1.0, 4.0, 2.0, 5.0, 3.0, 6.0]);
    /// # Ok::<(), hip::Error>(())
    /// ```
    pub fn geam<T: Scalar>(
        &mut self,
        queue: &Queue,
        alpha: T,
        a: MatRef<'_, T>,
        beta: T,
        b: MatRef<'_, T>,
        c: MatMut<'_, T>,
    ) -> Result<()> {
        let mut matrices = [a.raw, b.raw, c.raw];
        if a.raw.shape() != c.raw.shape() || b.raw.shape() != c.raw.shape() {
            let [a, b, c] = matrices.map(shape);
            return Err(invalid(format!("geam: A is {a}, B is {b} and C is {c}; they must agree")));
        }
        if c.layout().is_row_major() {
            matrices = matrices.map(RawMatrix::t);
        }
        let (m, n) = matrices[2].shape();
        let (alpha, beta) = (Value::new(alpha), Value::new(beta));
        let [a, b, c] = matrices.map(RawMatrix::lower);
        let call = Call::Geam(Geam { ty: T::SCALAR, m, n, alpha, a, beta, b, c });
        let accesses = matrices.map(|matrix| matrix.region.access);
        // SAFETY: the call describes these views, which have one shape.
        unsafe { self.submit(queue, &accesses, (m > 0 && n > 0).then_some(&call)) }
    }

    /// Queues `C = alpha A Aᵀ + beta C` on one triangle of C. The rest of C is not touched.
    ///
    /// Zero factors and sizes act as in [`gemm`](Self::gemm). For `Aᵀ A`, pass `a.t()`.
    pub fn syrk<T: Scalar>(
        &mut self,
        queue: &Queue,
        mut triangle: Triangle,
        alpha: T,
        a: MatRef<'_, T>,
        beta: T,
        c: MatMut<'_, T>,
    ) -> Result<()> {
        let (a, mut c) = (a.raw, c.raw);
        let (n, k) = a.shape();
        if c.shape() != (n, n) {
            let c = shape(c);
            return Err(invalid(format!("syrk: A is {n}x{k}, so C must be {n}x{n}, not {c}")));
        }
        if c.layout.is_row_major() {
            (c, triangle) = (c.t(), triangle.transposed());
        }
        let accesses = [a.region.access, c.region.access];
        let ((alpha, k), beta) = (product_terms(Value::new(alpha), k), Value::new(beta));
        let call = Syrk { ty: T::SCALAR, triangle, n, k, alpha, a: a.lower(), beta, c: c.lower() };
        // SAFETY: the call describes these views, whose shapes agree.
        unsafe { self.submit(queue, &accesses, (n > 0).then_some(&Call::Syrk(call))) }
    }

    /// Queues the solution of `A X = alpha B` or `X A = alpha B`, which replaces B.
    ///
    /// `triangle` is the part of the view `a` that is read, so the transpose of a lower triangle
    /// is `Upper`. A zero on the diagonal gives infinities or NaN, not an error.
    ///
    /// ```
    /// use rocblas::{Blas, Diagonal, MatMut, MatRef, Side, Triangle};
    ///
    /// let device = hip::Device::best();
    /// let (stream, mut blas) = (device.stream()?, Blas::new(device)?);
    /// let l = stream.upload(&[2.0f64, 0.0, 1.0, 4.0])?;
    /// let mut x = stream.upload(&[2.0f64, 9.0])?;
    /// let (a, b) = (MatRef::row_major(&l, 2, 2)?, MatMut::col_major(&mut x, 2, 1)?);
    /// blas.trsm(&stream, Side::Left, Triangle::Lower, Diagonal::Stored, 1.0, a, b)?;
    /// assert_eq!(stream.download(&x)?, [1.0, 2.0]);
    /// # Ok::<(), hip::Error>(())
    /// ```
    #[expect(clippy::too_many_arguments, reason = "they are BLAS's, in its order")]
    pub fn trsm<T: Scalar>(
        &mut self,
        queue: &Queue,
        mut side: Side,
        mut triangle: Triangle,
        diagonal: Diagonal,
        alpha: T,
        a: MatRef<'_, T>,
        b: MatMut<'_, T>,
    ) -> Result<()> {
        let order = if side == Side::Left { b.rows() } else { b.cols() };
        let (mut a, mut b) = (a.raw, b.raw);
        if a.shape() != (order, order) {
            let (a, b) = (shape(a), shape(b));
            return Err(invalid(format!(
                "trsm: B is {b}, so on the side {side:?} A must be {order}x{order}, not {a}"
            )));
        }
        if a.layout.is_row_major() {
            triangle = triangle.transposed();
        }
        if b.layout.is_row_major() {
            (a, b) = (a.t(), b.t());
            side = if side == Side::Left { Side::Right } else { Side::Left };
        }
        let accesses = [a.region.access, b.region.access];
        let ((m, n), alpha, a, b) = (b.shape(), Value::new(alpha), a.lower(), b.lower());
        let call = Call::Trsm(Trsm { ty: T::SCALAR, side, triangle, diagonal, m, n, alpha, a, b });
        // SAFETY: the call describes these views, whose shapes agree.
        unsafe { self.submit(queue, &accesses, (m > 0 && n > 0).then_some(&call)) }
    }

    fn outer_product<'a, T: Scalar>(
        &mut self,
        queue: &Queue,
        alpha: T,
        x: VecRef<'a, T>,
        y: VecRef<'a, T>,
        conjugate: bool,
        a: MatMut<'_, T>,
    ) -> Result<()> {
        let (mut x, mut y, mut a) = (x.raw, y.raw, a.raw);
        if (x.len, y.len) != a.shape() {
            return Err(wrong_lengths("ger", a, a.shape().into(), [x.len, y.len]));
        }
        let transposed = a.layout.is_row_major();
        if transposed {
            (x, y, a) = (y, x, a.t());
        }
        let call = Ger {
            ty: T::SCALAR,
            m: x.len,
            n: y.len,
            alpha: Value::new(alpha),
            x: x.lower(),
            conjugate_x: conjugate && transposed,
            y: y.lower(),
            conjugate_y: conjugate && !transposed,
            a: a.lower(),
        };
        let call = (!a.layout.is_empty() && !call.alpha.is_zero()).then_some(Call::Ger(call));
        // SAFETY: the call describes these views, whose shapes agree.
        unsafe {
            self.submit(queue, &[x.region.access, y.region.access, a.region.access], call.as_ref())
        }
    }
}

fn shape(matrix: RawMatrix) -> String {
    format!("{}x{}", matrix.layout.rows(), matrix.layout.cols())
}

fn wrong_lengths(routine: &str, a: RawMatrix, needed: [usize; 2], given: [usize; 2]) -> Error {
    invalid(format!(
        "{routine}: A is {}, so x and y need {} and {} elements, not {} and {}",
        shape(a),
        needed[0],
        needed[1],
        given[0],
        given[1]
    ))
}

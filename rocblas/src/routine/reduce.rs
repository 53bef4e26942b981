//! Routines that reduce a vector to one value: on the host, or queued into device memory.

use bytemuck::Pod;
use hip::{Queue, Result, Stream, ViewMut};

use super::common_length;
use crate::Blas;
use crate::call::{Address, Call, Reduce, Reduction};
use crate::element::{Scalar, ScalarType};
use crate::view::{RawVector, VecRef, invalid};

impl Blas {
    /// The sum of `x[i] y[i]`. It waits for the result; [`dot_into`](Self::dot_into) does not.
    ///
    /// ```
    /// let device = hip::Device::best();
    /// let (stream, mut blas) = (device.stream()?, rocblas::Blas::new(device)?);
    /// let x = stream.upload(&[3.0f32, -4.0])?;
    /// assert_eq!(blas.dot(&stream, &x, &x)?, 25.0);
    /// assert_eq!(blas.nrm2(&stream, &x)?, 5.0);
    /// assert_eq!(blas.asum(&stream, &x)?, 7.0);
    /// assert_eq!(blas.iamax(&stream, &x)?, Some(1));
    /// # Ok::<(), hip::Error>(())
    /// ```
    pub fn dot<'a, T: Scalar>(
        &mut self,
        stream: &Stream,
        x: impl Into<VecRef<'a, T>>,
        y: impl Into<VecRef<'a, T>>,
    ) -> Result<T> {
        fetch(stream, |result| self.dot_into(stream, x.into(), y.into(), result))
    }

    /// The sum of `conj(x[i]) y[i]`. It waits for the result.
    pub fn dotc<'a, T: Scalar>(
        &mut self,
        stream: &Stream,
        x: impl Into<VecRef<'a, T>>,
        y: impl Into<VecRef<'a, T>>,
    ) -> Result<T> {
        fetch(stream, |result| self.dotc_into(stream, x.into(), y.into(), result))
    }

    /// The Euclidean norm. It waits for the result.
    ///
    /// The squares are scaled, so they neither overflow nor vanish. rocBLAS does not scale them,
    /// and so computes this only if the caller [chose](Self::with_engine) it.
    pub fn nrm2<'a, T: Scalar>(
        &mut self,
        stream: &Stream,
        x: impl Into<VecRef<'a, T>>,
    ) -> Result<T::Real> {
        fetch(stream, |result| self.nrm2_into(stream, x.into(), result))
    }

    /// The sum of magnitudes, where that of a complex number is `|re| + |im|`. It waits for the
    /// result.
    pub fn asum<'a, T: Scalar>(
        &mut self,
        stream: &Stream,
        x: impl Into<VecRef<'a, T>>,
    ) -> Result<T::Real> {
        fetch(stream, |result| self.asum_into(stream, x.into(), result))
    }

    /// The index of the first element of greatest magnitude (as for [`asum`](Self::asum)), or
    /// `None` if `x` is empty. It waits for the result.
    ///
    /// If `x` holds a NaN, engines differ in which element they pick.
    pub fn iamax<'a, T: Scalar>(
        &mut self,
        stream: &Stream,
        x: impl Into<VecRef<'a, T>>,
    ) -> Result<Option<usize>> {
        let position = fetch(stream, |result| self.iamax_into(stream, x.into(), result))?;
        Ok((position as usize).checked_sub(1))
    }

    /// Queues [`dot`](Self::dot) into `result`, which has one element.
    pub fn dot_into<'a, 'r, T: Scalar>(
        &mut self,
        queue: &Queue,
        x: impl Into<VecRef<'a, T>>,
        y: impl Into<VecRef<'a, T>>,
        result: impl Into<ViewMut<'r, T>>,
    ) -> Result<()> {
        self.inner_product(queue, x.into(), y.into(), false, result.into())
    }

    /// Queues [`dotc`](Self::dotc) into `result`, which has one element.
    pub fn dotc_into<'a, 'r, T: Scalar>(
        &mut self,
        queue: &Queue,
        x: impl Into<VecRef<'a, T>>,
        y: impl Into<VecRef<'a, T>>,
        result: impl Into<ViewMut<'r, T>>,
    ) -> Result<()> {
        self.inner_product(queue, x.into(), y.into(), T::TYPE.is_complex(), result.into())
    }

    /// Queues [`nrm2`](Self::nrm2) into `result`, which has one element.
    pub fn nrm2_into<'a, 'r, T: Scalar>(
        &mut self,
        queue: &Queue,
        x: impl Into<VecRef<'a, T>>,
        result: impl Into<ViewMut<'r, T::Real>>,
    ) -> Result<()> {
        self.reduce(queue, T::SCALAR, Reduction::Nrm2, [x.into().raw; 2], result.into())
    }

    /// Queues [`asum`](Self::asum) into `result`, which has one element.
    pub fn asum_into<'a, 'r, T: Scalar>(
        &mut self,
        queue: &Queue,
        x: impl Into<VecRef<'a, T>>,
        result: impl Into<ViewMut<'r, T::Real>>,
    ) -> Result<()> {
        self.reduce(queue, T::SCALAR, Reduction::Asum, [x.into().raw; 2], result.into())
    }

    /// Queues [`iamax`](Self::iamax) into `result`, which has one element.
    ///
    /// As in BLAS, the position that it stores counts from 1, and is 0 if `x` is empty.
    pub fn iamax_into<'a, 'r, T: Scalar>(
        &mut self,
        queue: &Queue,
        x: impl Into<VecRef<'a, T>>,
        result: impl Into<ViewMut<'r, u64>>,
    ) -> Result<()> {
        self.reduce(queue, T::SCALAR, Reduction::Iamax, [x.into().raw; 2], result.into())
    }

    fn inner_product<T: Scalar>(
        &mut self,
        queue: &Queue,
        x: VecRef<'_, T>,
        y: VecRef<'_, T>,
        conjugate: bool,
        result: ViewMut<'_, T>,
    ) -> Result<()> {
        common_length("dot", x.raw, y.raw)?;
        let kind = Reduction::Dot { y: y.raw.lower(), conjugate };
        self.reduce(queue, T::SCALAR, kind, [x.raw, y.raw], result)
    }

    /// `R` is the type that `kind` writes, and `y` is the second vector of `kind` if it has one.
    fn reduce<R: Pod>(
        &mut self,
        queue: &Queue,
        ty: ScalarType,
        kind: Reduction,
        [x, y]: [RawVector; 2],
        result: ViewMut<'_, R>,
    ) -> Result<()> {
        if result.len() != 1 {
            let len = result.len();
            return Err(invalid(format!("the result of a reduction is 1 element, not {len}")));
        }
        let accesses = [x.region.access, y.region.access, result.access()];
        let result = Address(result.ptr().get().cast());
        let call = Call::Reduce(Reduce { ty, n: x.len, x: x.lower(), kind, result });
        // SAFETY: the call describes these views, and `result` has room for its value.
        unsafe { self.submit(queue, &accesses, Some(&call)) }
    }
}

/// Runs a reduction into a new buffer, and downloads its value.
fn fetch<R: Pod>(stream: &Stream, reduce: impl FnOnce(ViewMut<'_, R>) -> Result<()>) -> Result<R> {
    let (mut buffer, mut value) = (stream.alloc::<R>(1)?, [R::zeroed()]);
    reduce((&mut buffer).into())?;
    stream.copy_to_host(&mut value, &buffer)?;
    Ok(value[0])
}

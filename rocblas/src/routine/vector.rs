//! Routines that change a vector element by element.

use hip::{Queue, Result};

use super::common_length;
use crate::Blas;
use crate::call::{Axpy, Call, Scal, Transfer, Value};
use crate::element::{Scalar, ScalarType};
use crate::view::{RawVector, VecMut, VecRef};

impl Blas {
    /// Queues `y += alpha x`. With `alpha = 0`, `x` is not read.
    ///
    /// ```
    /// let device = hip::Device::best();
    /// let (stream, mut blas) = (device.stream()?, rocblas::Blas::new(device)?);
    /// let x = stream.upload(&[1.0f32, 2.0])?;
    /// let mut y = stream.upload(&[10.0f32, 20.0])?;
    /// blas.axpy(&stream, 3.0, &x, &mut y)?;
    /// assert_eq!(stream.download(&y)?, [13.0, 26.0]);
    /// # Ok::<(), hip::Error>(())
    /// ```
    pub fn axpy<'a, T: Scalar>(
        &mut self,
        queue: &Queue,
        alpha: T,
        x: impl Into<VecRef<'a, T>>,
        y: impl Into<VecMut<'a, T>>,
    ) -> Result<()> {
        let (alpha, x, y) = (Value::new(alpha), x.into().raw, y.into().raw);
        let n = common_length("axpy", x, y)?;
        let call = Axpy { ty: T::SCALAR, n, alpha, x: x.lower(), y: y.lower() };
        let call = (n > 0 && !alpha.is_zero()).then_some(Call::Axpy(call));
        // SAFETY: the call describes these views, which have one length.
        unsafe { self.submit(queue, &[x.region.access, y.region.access], call.as_ref()) }
    }

    /// Queues `x *= alpha`.
    pub fn scal<'a, T: Scalar>(
        &mut self,
        queue: &Queue,
        alpha: T,
        x: impl Into<VecMut<'a, T>>,
    ) -> Result<()> {
        let x = x.into().raw;
        let call = Scal { ty: T::SCALAR, n: x.len, alpha: Value::new(alpha), x: x.lower() };
        // SAFETY: the call describes this view.
        unsafe { self.submit(queue, &[x.region.access], (x.len > 0).then_some(&Call::Scal(call))) }
    }

    /// Queues `y = x`. As in BLAS, and unlike in [`Queue::copy`], the source comes first.
    pub fn copy<'a, T: Scalar>(
        &mut self,
        queue: &Queue,
        x: impl Into<VecRef<'a, T>>,
        y: impl Into<VecMut<'a, T>>,
    ) -> Result<()> {
        self.transfer(queue, T::SCALAR, x.into().raw, y.into().raw, false)
    }

    /// Queues an exchange of the elements of `x` and `y`.
    pub fn swap<'a, T: Scalar>(
        &mut self,
        queue: &Queue,
        x: impl Into<VecMut<'a, T>>,
        y: impl Into<VecMut<'a, T>>,
    ) -> Result<()> {
        self.transfer(queue, T::SCALAR, x.into().raw, y.into().raw, true)
    }

    fn transfer(
        &mut self,
        queue: &Queue,
        ty: ScalarType,
        x: RawVector,
        y: RawVector,
        swap: bool,
    ) -> Result<()> {
        let n = common_length(if swap { "swap" } else { "copy" }, x, y)?;
        let call = Call::Transfer(Transfer { ty, n, x: x.lower(), y: y.lower(), swap });
        // SAFETY: the call describes these views, which have one length; `x` is mutable in a swap.
        unsafe { self.submit(queue, &[x.region.access, y.region.access], (n > 0).then_some(&call)) }
    }
}

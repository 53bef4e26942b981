//! The choice of an engine, and the one way from a call to it.

use std::fmt;

use hip::{Access, Device, Error, ErrorKind, Queue, Result};

use crate::builtin::Builtin;
use crate::call::{Call, Reduce, Reduction};
use crate::table::Table;
use crate::vendor::{Vendor, unsupported};
use crate::{Engine, host};

/// BLAS on one device. Its routines take any stream of that device, or a graph's recorder.
///
/// A routine checks its arguments, queues the work and returns. Buffers are ordered and kept alive
/// as for a copy or a launch. Results repeat bit for bit on one engine, device and installation.
///
/// On rocBLAS the calls of one `Blas` share a workspace, so they run one after another even on
/// different streams. For calls to overlap, give each stream its own `Blas`.
///
/// # Errors
///
/// Every routine returns `InvalidArgument` if the shapes of its arguments disagree, and
/// `WrongDevice` if one of them, or the queue, belongs to another device.
pub struct Blas {
    device: Device,
    engines: Engines,
    reason: String,
    pure_f16: bool,
}

enum Engines {
    Host,
    Builtin(Builtin),
    /// With the engine that takes what rocBLAS declines, unless the caller chose rocBLAS.
    Rocblas(Vendor, Option<Builtin>),
}

impl Blas {
    /// Picks the best engine for `device`; [`engine`](Self::engine) and [`reason`](Self::reason)
    /// tell which and why.
    ///
    /// On a GPU that is rocBLAS if it has kernels for it, and otherwise the built-in kernels. They
    /// also take `nrm2`, and single calls that rocBLAS cannot do. Setting up rocBLAS waits for the
    /// work that the GPU has pending, so make a `Blas` early and keep it.
    ///
    /// # Errors
    ///
    /// If rocBLAS cannot serve the GPU and there is no hiprtc to compile the built-in kernels.
    pub fn new(device: Device) -> Result<Self> {
        if device.is_host() {
            return Ok(Self::of(device, Engines::Host, "the device is the host".into()));
        }
        match Vendor::new(device) {
            Ok(vendor) => {
                let reason = vendor.description();
                Ok(Self::of(device, Engines::Rocblas(vendor, Some(Builtin::default())), reason))
            }
            Err(why) if matches!(why.kind(), ErrorKind::Unavailable | ErrorKind::Unsupported) => {
                Builtin::check_compiler().map_err(|missing| neither(&why, &missing))?;
                log::info!("using the built-in BLAS kernels on {device}: {}", why.message());
                Ok(Self::of(device, Engines::Builtin(Builtin::default()), why.message().into()))
            }
            Err(error) => Err(error),
        }
    }

    /// Uses `engine` and no other. A call that it cannot do is an `Unsupported` error.
    ///
    /// # Errors
    ///
    /// `Unsupported` or `Unavailable` if the engine cannot run on `device`, with the reason.
    pub fn with_engine(device: Device, engine: Engine) -> Result<Self> {
        let engines = match engine {
            Engine::Host if device.is_host() => Engines::Host,
            Engine::Rocblas => Engines::Rocblas(Vendor::new(device)?, None),
            Engine::Builtin if !device.is_host() => {
                Builtin::check_compiler()?;
                Engines::Builtin(Builtin::default())
            }
            Engine::Host | Engine::Builtin => {
                let message = format!("the {engine} engine does not run on {device}");
                return Err(unsupported(message));
            }
        };
        Ok(Self::of(device, engines, "the caller chose it".into()))
    }

    fn of(device: Device, engines: Engines, reason: String) -> Self {
        Self { device, engines, reason, pure_f16: false }
    }

    /// The device that it computes on.
    pub fn device(&self) -> Device {
        self.device
    }

    /// What does the arithmetic.
    pub fn engine(&self) -> Engine {
        match self.engines {
            Engines::Host => Engine::Host,
            Engines::Builtin(_) => Engine::Builtin,
            Engines::Rocblas(..) => Engine::Rocblas,
        }
    }

    /// Why it is that engine, such as "rocBLAS 4.4.1 has no kernels for gfx1031 in …".
    pub fn reason(&self) -> &str {
        &self.reason
    }

    /// Lets a GEMM from `f16` to `f16` also sum in `f16`, with `alpha` and `beta` rounded to it.
    ///
    /// It is off by default, because a sum in `f16` keeps only three digits and overflows past
    /// 65504. Only rocBLAS takes the offer; the other engines still sum in `f32`.
    pub fn set_pure_f16(&mut self, pure: bool) {
        self.pure_f16 = pure;
    }

    /// See [`set_pure_f16`](Self::set_pure_f16).
    pub fn is_pure_f16(&self) -> bool {
        self.pure_f16
    }

    /// Queues `call`. With `None`, there is nothing to compute, but the devices are still checked.
    ///
    /// # Safety
    ///
    /// The call keeps the invariants of [`crate::call`] with the memory that `accesses` claim.
    pub(crate) unsafe fn submit(
        &mut self,
        queue: &Queue,
        accesses: &[Access],
        call: Option<&Call>,
    ) -> Result<()> {
        if queue.device() != self.device {
            let (ours, theirs) = (self.device, queue.device());
            let message = format!("a `Blas` for {ours} cannot submit to a queue of {theirs}");
            return Err(Error::new(ErrorKind::WrongDevice, message));
        }
        let Some(call) = call else {
            // SAFETY: the work touches nothing.
            return unsafe { queue.submit(accesses, |_| Ok(())) };
        };
        match &mut self.engines {
            // SAFETY: the job touches only what `accesses` claim, by the caller's promise.
            Engines::Host => unsafe {
                let call = call.clone();
                queue.submit(accesses, |stream| {
                    stream.run_on_host(move || {
                        run_on_host(&call);
                        Ok(())
                    })
                })
            },
            Engines::Builtin(builtin) => {
                let table = Table::upload(queue, call)?;
                // SAFETY: the caller's promise, and the table is this call's.
                unsafe { builtin.submit(queue, accesses, call, &table) }
            }
            Engines::Rocblas(vendor, fallback) => {
                let table = Table::upload(queue, call)?;
                let result = match call {
                    Call::Reduce(Reduce { kind: Reduction::Nrm2, .. }) if fallback.is_some() => {
                        Err(unsupported("rocBLAS's nrm2 overflows and underflows"))
                    }
                    // SAFETY: as above.
                    _ => unsafe { vendor.submit(queue, accesses, call, &table) },
                };
                match (result, fallback) {
                    (Err(why), Some(builtin)) if why.kind() == ErrorKind::Unsupported => {
                        Builtin::check_compiler().map_err(|missing| neither(&why, &missing))?;
                        log::debug!("using a built-in kernel for one call: {}", why.message());
                        // SAFETY: as above.
                        unsafe { builtin.submit(queue, accesses, call, &table) }
                    }
                    (result, _) => result,
                }
            }
        }
    }
}

/// # Safety
///
/// `call` keeps the invariants of [`crate::call`] in host memory.
unsafe fn run_on_host(call: &Call) {
    // SAFETY: that is all that each of these needs.
    unsafe {
        match call {
            Call::Gemm(call) => host::gemm(call),
            Call::Axpy(call) => host::axpy(call),
            Call::Scal(call) => host::scal(call),
            Call::Transfer(call) => host::transfer(call),
            Call::Reduce(call) => host::reduce(call),
            Call::Gemv(call) => host::gemv(call),
            Call::Ger(call) => host::ger(call),
            Call::Geam(call) => host::geam(call),
            Call::Syrk(call) => host::syrk(call),
            Call::Trsm(call) => host::trsm(call),
        }
    }
}

fn neither(rocblas: &Error, hiprtc: &Error) -> Error {
    let (rocblas, hiprtc) = (rocblas.message(), hiprtc.message());
    let message = format!("{rocblas}; and the built-in kernels cannot be compiled: {hiprtc}");
    Error::new(ErrorKind::Unavailable, message)
        .with_remedy("install hiprtc and comgr, or use `hip::Device::host()`")
}

impl fmt::Debug for Blas {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the {} engine on {}, because {}", self.engine(), self.device, self.reason)
    }
}

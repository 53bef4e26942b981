//! Which devices there are, and which is best.

use std::cmp::Reverse;
use std::sync::{LazyLock, Once};

use log::Level;

use super::Device;
use crate::backend::{amd, host};
use crate::report::{self, Cause, Finding, Severity, overrides};
use crate::{Error, ErrorKind, Properties, Result};

static HOST: LazyLock<Device> = LazyLock::new(|| Device::new(host::Host, host::properties()));

/// Made only when asked for, since it reads many files.
static FINDINGS: LazyLock<Vec<Finding>> = LazyLock::new(|| report::findings_about(Listing::get()));

/// The runtime's answer to which GPUs there are.
#[derive(Default)]
pub(crate) struct Listing {
    pub usable: Vec<Device>,
    /// Those that an override passes off as another family.
    refused: Vec<Properties>,
    /// The first call that failed.
    pub failure: Option<Error>,
}

impl Listing {
    pub fn get() -> &'static Self {
        static LISTING: LazyLock<Listing> = LazyLock::new(Listing::new);
        &LISTING
    }

    fn new() -> Self {
        let mut listing = Self::default();
        for gpu in amd::probe::gpus() {
            match gpu {
                Ok((backend, properties)) => listing.add(backend, properties),
                Err(error) => drop(listing.failure.get_or_insert(error)),
            }
        }
        listing
    }

    fn add(&mut self, backend: amd::Amd, mut properties: Properties) {
        let real = overrides::real_target(&properties);
        // Before 6.2, the runtime calls few integrated GPUs integrated.
        let target = real.as_ref().or(properties.target.as_ref());
        properties.integrated |= target.is_some_and(|target| target.is_integrated());
        match properties.target.as_ref().zip(real.as_ref()) {
            Some((reported, real)) if overrides::must_refuse(reported, real) => {
                self.refused.push(properties);
            }
            _ => self.usable.push(Device::new(backend, properties)),
        }
    }

    /// Every GPU that the runtime lists, usable or not, in its order.
    pub fn properties(&self) -> impl Iterator<Item = &Properties> {
        let usable = self.usable.iter().map(|gpu| gpu.properties());
        let mut all: Vec<_> = usable.chain(&self.refused).collect();
        all.sort_by_key(|gpu| gpu.ordinal);
        all.into_iter()
    }

    pub fn best(&self) -> Option<Device> {
        self.usable.iter().copied().min_by_key(|gpu| {
            let gpu = gpu.properties();
            // RDNA counts pairs of compute units, which are as wide as two of any other's.
            let is_paired = gpu.target.as_ref().and_then(|t| t.version()) >= Some((10, 0, 0));
            let units = u64::from(gpu.compute_units) << u8::from(is_paired);
            (gpu.integrated, Reverse(units * u64::from(gpu.clock_khz)))
        })
    }
}

impl Device {
    /// The CPU. It needs no ROCm, and asking for it loads none.
    pub fn host() -> Self {
        *HOST
    }

    /// The usable AMD GPUs, in the runtime's order. `Ok` is never empty.
    ///
    /// A GPU that `HSA_OVERRIDE_GFX_VERSION` passes off as one of another family is left out.
    ///
    /// # Errors
    /// Says why there is none, and what to do about it, as the first finding of a
    /// [`Report`](crate::Report) does.
    pub fn gpus() -> Result<&'static [Self]> {
        let usable = &Listing::get().usable;
        if !usable.is_empty() {
            return Ok(usable);
        }
        let Some(Finding { cause, message, remedy, .. }) = FINDINGS.first() else {
            return Err(Error::new(ErrorKind::NoDevice, "no AMD GPU is usable"));
        };
        let is_library = matches!(cause, Cause::NoRuntime | Cause::UnsupportedRuntime);
        let kind = if is_library { ErrorKind::Unavailable } else { ErrorKind::NoDevice };
        Err(Error::new(kind, message).with_remedy(remedy))
    }

    /// Every usable device: the GPUs, then the host.
    pub fn all() -> Vec<Self> {
        [&Listing::get().usable[..], &[Self::host()]].concat()
    }

    /// The best usable AMD GPU, or else the host.
    ///
    /// A discrete GPU beats an integrated one; then the most compute wins, then the first. The
    /// first call logs its choice, and warns of each GPU that is present but unusable.
    pub fn best() -> Self {
        static LOGGED: Once = Once::new();
        let best = Listing::get().best().unwrap_or_else(Self::host);
        if log::log_enabled!(Level::Warn) {
            LOGGED.call_once(|| {
                for Finding { severity, message, remedy, .. } in &*FINDINGS {
                    let level = if *severity == Severity::Note { Level::Info } else { Level::Warn };
                    log::log!(level, "{message}; {remedy}");
                }
                log::info!("the best device is {best}");
            });
        }
        best
    }
}

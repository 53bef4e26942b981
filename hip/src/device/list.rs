//! Which devices there are, and which is best.

use std::cmp::Reverse;
use std::sync::LazyLock;

use super::Device;
use crate::backend::{amd, host};
use crate::{Error, ErrorKind, Result};

static HOST: LazyLock<Device> = LazyLock::new(|| Device::new(host::Host, host::properties()));

static GPUS: LazyLock<Result<Vec<Device>>> = LazyLock::new(|| {
    let gpus = amd::probe::gpus()?;
    if gpus.is_empty() {
        return Err(Error::new(ErrorKind::NoDevice, "the HIP runtime shows no GPU"));
    }
    Ok(gpus.into_iter().map(|(backend, properties)| Device::new(backend, properties)).collect())
});

impl Device {
    /// The CPU. It needs no ROCm, and asking for it loads none.
    pub fn host() -> Self {
        *HOST
    }

    /// The usable AMD GPUs, in the runtime's order. `Ok` is never empty.
    ///
    /// # Errors
    /// Says why there is none, and what to do about it.
    pub fn gpus() -> Result<&'static [Self]> {
        GPUS.as_deref().map_err(Error::clone)
    }

    /// Every usable device: the GPUs, then the host.
    pub fn all() -> Vec<Self> {
        [Self::gpus().unwrap_or_default(), &[Self::host()]].concat()
    }

    /// The best usable AMD GPU, or else the host.
    ///
    /// A discrete GPU beats an integrated one; then the most compute wins, then the first.
    pub fn best() -> Self {
        let gpus = Self::gpus().inspect_err(|why| log::info!("using the host device: {why}"));
        let best = gpus.unwrap_or_default().iter().min_by_key(|gpu| {
            let gpu = gpu.properties();
            (gpu.integrated, Reverse(u64::from(gpu.compute_units) * u64::from(gpu.clock_khz)))
        });
        best.copied().unwrap_or_else(Self::host)
    }
}

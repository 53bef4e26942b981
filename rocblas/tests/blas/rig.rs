//! One engine under test, and the seeded choices that drive it.

use hip::{Device, Stream};
use rocblas::{Blas, Coverage, Engine, ErrorKind, Result};

pub struct Rig {
    pub stream: Stream,
    pub blas: Blas,
    pub rng: fastrand::Rng,
}

/// A rig for each engine, on the first device of each architecture.
pub fn rigs() -> Vec<Rig> {
    rigs_on(test_support::devices())
}

/// A rig for each engine on the first GPU of each architecture.
pub fn gpu_rigs() -> Vec<Rig> {
    rigs_on(test_support::gpus())
}

/// A rig with the engine that `Blas::new` picks, on the first device of each architecture.
pub fn default_rigs() -> Vec<Rig> {
    let devices = one_of_each(test_support::devices());
    devices.map(|device| Rig::of(Blas::new(device).unwrap())).collect()
}

fn one_of_each(mut devices: Vec<Device>) -> impl Iterator<Item = Device> {
    devices.dedup_by_key(|device| &device.properties().target);
    devices.into_iter()
}

fn rigs_on(devices: Vec<Device>) -> Vec<Rig> {
    let engines = |device: Device| match device.is_host() {
        true => &[Engine::Host][..],
        false if has_rocblas(device) => &[Engine::Rocblas, Engine::Builtin],
        false => &[Engine::Builtin],
    };
    one_of_each(devices).flat_map(|d| engines(d).iter().map(move |&e| Rig::new(d, e))).collect()
}

/// Whether rocBLAS serves `gpu`. The stacks that CI tests on must.
pub fn has_rocblas(gpu: Device) -> bool {
    let Coverage::None(why) = Coverage::of(gpu) else { return true };
    assert!(test_support::rocm().is_none(), "{why}");
    test_support::not_run(&format!("on rocBLAS: {why}"));
    false
}

impl Rig {
    pub fn new(device: Device, engine: Engine) -> Self {
        Self::of(Blas::with_engine(device, engine).unwrap())
    }

    pub fn of(blas: Blas) -> Self {
        Self { stream: blas.device().stream().unwrap(), blas, rng: fastrand::Rng::with_seed(7) }
    }

    /// How many random cases to run: fewer on a GPU, which may be interpreted.
    pub fn cases(&self, on_gpu: usize) -> usize {
        if self.blas.device().is_host() { 4 * on_gpu } else { on_gpu }
    }

    /// A size that is sometimes empty, often small, and otherwise up to `most`.
    pub fn size(&mut self, most: usize) -> usize {
        match self.rng.u8(..16) {
            0 => 0,
            1 | 2 => 1,
            3..8 => self.rng.usize(2..=9),
            _ => self.rng.usize(2..=most),
        }
    }

    /// Runs `call`. If it `conjugates`, rocBLAS may decline it, and the default choice must not.
    pub fn run(
        &mut self,
        conjugates: bool,
        mut call: impl FnMut(&mut Blas, &Stream) -> Result<()>,
    ) {
        match call(&mut self.blas, &self.stream) {
            Err(why) if conjugates && self.blas.engine() == Engine::Rocblas => {
                assert_eq!(why.kind(), ErrorKind::Unsupported, "{why}");
                assert!(why.message().contains("conjugate"), "{why}");
                call(&mut Blas::new(self.blas.device()).unwrap(), &self.stream).unwrap();
            }
            result => result.unwrap_or_else(|error| panic!("{:?}: {error:?}", self.blas)),
        }
    }
}

/// A test for each scalar type, in a module named after the generic function that it calls.
macro_rules! for_each_scalar {
    ($($test:ident),*) => {$(
        mod $test {
            #[test]
            fn f32() { crate::rig::rigs().iter_mut().for_each(super::$test::<f32>) }
            #[test]
            fn f64() { crate::rig::rigs().iter_mut().for_each(super::$test::<f64>) }
            #[test]
            fn c32() { crate::rig::rigs().iter_mut().for_each(super::$test::<rocblas::Complex32>) }
            #[test]
            fn c64() { crate::rig::rigs().iter_mut().for_each(super::$test::<rocblas::Complex64>) }
        }
    )*};
}
pub(crate) use for_each_scalar;

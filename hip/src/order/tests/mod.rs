//! The tracking rules, tested on the simulated back end.

mod failures;
mod hazards;
mod random;

use std::sync::LazyLock;

use crate::backend::host;
use crate::backend::simulated::Simulated;
use crate::{
    CodeObject, Device, Grid, In, InOut, Kernel, Module, Properties, Queue, Result, Stream, View,
    ViewMut,
};

type Saxpy = Kernel<(f32, In<f32>, InOut<f32>, u32)>;

struct Rig {
    backend: Simulated,
    device: Device,
}

impl Rig {
    fn new(seed: u64) -> Self {
        Self::on(Simulated::new(seed))
    }

    /// A rig whose work stays in flight until somebody waits.
    fn stalled() -> Self {
        let rig = Self::new(0);
        rig.backend.machine().stalled = true;
        rig
    }

    fn on(backend: Simulated) -> Self {
        let properties = Properties {
            ordinal: Some(0),
            target: "gfx900".parse().ok(),
            runtime_version: Some(hip_sys::Version::new(7, 2, 0)),
            ..host::properties()
        };
        Self { device: Device::new(backend.clone(), properties), backend }
    }

    fn streams<const N: usize>(&self) -> [Stream; N] {
        [(); N].map(|()| self.device.stream().unwrap())
    }

    fn saxpy(&self) -> Result<Saxpy> {
        static CODE: LazyLock<CodeObject> = LazyLock::new(|| {
            CodeObject::parse(include_bytes!("../../../tests/code/fixtures/gfx900.co")).unwrap()
        });
        // SAFETY: the simulation runs none of the code.
        unsafe { Module::load(self.device, &CODE) }?.kernel("saxpy")
    }

    /// The calls that `body` makes.
    fn calls(&self, body: impl FnOnce()) -> Vec<&'static str> {
        let before = self.backend.machine().calls.len();
        body();
        self.backend.machine().calls[before..].to_vec()
    }

    /// Lets everything finish, and checks that nothing raced or was released early.
    #[track_caller]
    fn finish(&self) {
        self.backend.machine().stalled = false;
        self.device.trim();
        let violations = self.backend.machine().violations.clone();
        assert_eq!(violations, [""; 0]);
    }

    #[track_caller]
    fn finish_without_leaks(&self) {
        self.finish();
        let live = self.backend.machine().live_objects();
        assert_eq!(live, 0, "objects are left");
    }
}

/// `y += x`
fn add<'a>(
    saxpy: &Saxpy,
    queue: &Queue,
    y: impl Into<ViewMut<'a, f32>>,
    x: impl Into<View<'a, f32>>,
) -> Result<()> {
    let (x, y) = (x.into(), y.into());
    let n = x.len().min(y.len());
    // SAFETY: both hold `n` elements.
    unsafe { saxpy.launch(queue, Grid::linear(n, 64), (1.0, x, y, n as u32)) }
}

//! Compiles and loads the built-in kernels, one small program for each use.

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex, PoisonError};

use hip::{Device, Kernel, Module, Result};

use super::arguments::Arguments;
use crate::element::GemmType;

const GEMM: &str = concat!(include_str!("common.hip"), include_str!("gemm.hip"));
const ROUTINES: &str = concat!(include_str!("common.hip"), include_str!("routines.hip"));

/// One kernel, whatever its types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Entry {
    Gemm64,
    Gemm128,
    Map,
    Reduce,
    Finish,
    Solve,
}

impl Entry {
    fn name(self) -> &'static str {
        match self {
            Self::Gemm64 => "gemm_64",
            Self::Gemm128 => "gemm_128",
            Self::Map => "map",
            Self::Reduce => "reduce",
            Self::Finish => "finish",
            Self::Solve => "solve",
        }
    }

    /// The kernels that are compiled together with this one, itself included.
    fn siblings(self, ty: GemmType) -> &'static [Self] {
        match self {
            Self::Gemm64 | Self::Gemm128 if has_large_tile(ty) => &[Self::Gemm64, Self::Gemm128],
            Self::Gemm64 | Self::Gemm128 => &[Self::Gemm64],
            _ => &[Self::Map, Self::Reduce, Self::Finish, Self::Solve],
        }
    }

    fn program(self, ty: GemmType) -> hip::Program {
        let is_gemm = matches!(self, Self::Gemm64 | Self::Gemm128);
        hip::Program::new(if is_gemm { GEMM } else { ROUTINES })
            .define("INPUT", format!("{:?}", ty.input()))
            .define("OUTPUT", format!("{:?}", ty.output()))
            .define("SUM", format!("{:?}", ty.accumulator()))
            .define("LARGE_TILE", u8::from(has_large_tile(ty)))
    }
}

/// Whether [`Entry::Gemm128`] exists: 64 wider sums would not fit a thread's registers.
pub(super) fn has_large_tile(ty: GemmType) -> bool {
    ty.accumulator().size() == 4
}

pub(super) type Loaded = Kernel<(Arguments,)>;

/// The kernel for these types. It stays loaded until the process ends.
pub(super) fn load(device: Device, entry: Entry, ty: GemmType) -> Result<Loaded> {
    type Kernels = HashMap<(Device, Entry, GemmType), Loaded>;
    static KERNELS: LazyLock<Mutex<Kernels>> = LazyLock::new(Mutex::default);
    let kernels = || KERNELS.lock().unwrap_or_else(PoisonError::into_inner);

    if let Some(kernel) = kernels().get(&(device, entry, ty)) {
        return Ok(kernel.clone());
    }
    // Unlocked, so that one compilation holds up no other thread. If two race, the first is kept.
    let code = entry.program(ty).compile(device)?;
    // SAFETY: the sources define no code that runs at load.
    let module = unsafe { Module::load(device, &code) }?;
    for &sibling in entry.siblings(ty) {
        let kernel = module.kernel(sibling.name())?;
        kernels().entry((device, sibling, ty)).or_insert(kernel);
    }
    Ok(kernels()[&(device, entry, ty)].clone())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[ignore = "needs the hiprtc of ROCm 7, and minutes; .ci/steps/gemm-spills runs it"]
    fn no_kernel_spills_registers() {
        const TARGETS: [&str; 8] =
            ["gfx803", "gfx900", "gfx90a", "gfx942", "gfx1031", "gfx1036", "gfx1103", "gfx1201"];
        let gemms = GemmType::ALL.into_iter().filter(|&ty| ty != GemmType::PureF16);
        let routines = [GemmType::F32, GemmType::F64, GemmType::C32, GemmType::C64];
        let programs =
            gemms.map(|ty| (Entry::Gemm64, ty)).chain(routines.map(|ty| (Entry::Map, ty)));

        let mut spills = Vec::new();
        for (entry, ty) in programs {
            for target in TARGETS {
                let code = entry.program(ty).compile_for(&target.parse().unwrap()).unwrap();
                assert_eq!(code.kernels().len(), entry.siblings(ty).len());
                for kernel in code.kernels() {
                    let spilled =
                        (kernel.vector_spills, kernel.scalar_spills, kernel.scratch_bytes);
                    if spilled != (0, 0, 0) {
                        spills.push(format!("{} in {ty} on {target}: {spilled:?}", kernel.name));
                    }
                }
            }
        }
        assert!(spills.is_empty(), "vector spills, scalar spills and scratch bytes: {spills:#?}");
    }
}

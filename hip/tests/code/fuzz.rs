//! Seeded mutations of real inputs. `HIP_FUZZ_SCALE=1000` makes a long run.

use hip::{CodeObject, ErrorKind, Target};

use crate::bundles::{compressed, zlib};
use crate::{BUNDLE, COMPRESSED, ELF};

fn mutations(original: &[u8], count: u64) -> impl Iterator<Item = Vec<u8>> {
    let scale = std::env::var("HIP_FUZZ_SCALE").map_or(1, |scale| scale.parse().unwrap());
    (0..count * scale).map(|seed| {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut bytes = original.to_vec();
        for _ in 0..rng.usize(1..=4) {
            let at = rng.usize(..bytes.len());
            match rng.u8(..8) {
                0..=2 => bytes[at] ^= 1 << rng.u8(..8),
                3 | 4 => bytes[at] = rng.u8(..),
                5 => bytes[at] = bytes[rng.usize(..bytes.len())],
                6 => bytes[at & !3..].iter_mut().take(4 << rng.u8(..2)).for_each(|b| *b = 0xff),
                _ => bytes.insert(at, rng.u8(..)),
            }
        }
        bytes
    })
}

#[test]
fn code_objects_are_read_or_refused() {
    let zlib = compressed(3, 0, BUNDLE.len() as u64, &zlib(BUNDLE));
    for (original, count) in [(ELF, 3000), (BUNDLE, 300), (COMPRESSED, 200), (&zlib, 100)] {
        for bytes in mutations(original, count) {
            match CodeObject::parse(&bytes) {
                Ok(code) => {
                    for kernel in code.kernels() {
                        assert_eq!(code.kernel(&kernel.name).unwrap(), kernel);
                    }
                    assert!(code.targets().all(|target| code.select(target).is_ok()));
                }
                Err(error) => assert!(
                    matches!(error.kind(), ErrorKind::InvalidCode | ErrorKind::IncompatibleCode),
                    "{error:?}"
                ),
            }
        }
    }
}

#[test]
fn target_names_that_are_accepted_survive_a_round_trip() {
    for original in ["gfx90a:sramecc+:xnack-", "amdgcn-amd-amdhsa--gfx10-3-generic", "gfx1100"] {
        for bytes in mutations(original.as_bytes(), 3000) {
            let Ok(target) = String::from_utf8_lossy(&bytes).parse::<Target>() else { continue };
            assert_eq!(target.to_string().parse::<Target>().unwrap(), target);
            assert!(target.runs(&target) && target.family().starts_with("gfx"));
        }
    }
}

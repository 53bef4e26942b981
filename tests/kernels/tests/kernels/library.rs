//! Maths, conversions, bits and atomics.

use hip::Grid;
use hip::half::f16;

use crate::{language, noise};

/// How many floats lie between two. All NaNs are alike.
fn ulps_apart(a: f32, b: f32) -> u32 {
    if a == b || a.is_nan() && b.is_nan() { 0 } else { a.to_bits().abs_diff(b.to_bits()) }
}

#[test]
fn elementary_functions_are_within_a_few_ulps() {
    for (stream, kernels) in language() {
        let step = if stream.device().is_host() { 16_381 } else { 2_097_143 };
        let mut inputs: Vec<_> = (0..=u32::MAX).step_by(step).map(f32::from_bits).collect();
        inputs.extend([
            0.0,
            -0.0,
            1.0,
            88.72,
            88.73,
            -103.9,
            f32::MAX,
            f32::INFINITY,
            f32::NEG_INFINITY,
        ]);
        inputs.extend(noise(1000).iter().map(|x| x * 3.0));
        let (there, mut out) =
            (stream.upload(&inputs).unwrap(), stream.zeros(inputs.len()).unwrap());
        launch!(
            stream,
            kernels.elementary,
            Grid::linear(inputs.len(), 256),
            (&there, &mut out, inputs.len() as i32)
        );
        for (&x, found) in inputs.iter().zip(stream.download(&out).unwrap()) {
            let expected =
                [f64::exp, f64::ln, f64::tanh, f64::sqrt].map(|function| function(x.into()) as f32);
            let allowed = if stream.device().is_host() { [1, 1, 2, 0] } else { [3, 3, 5, 1] };
            for function in 0..4 {
                let error = ulps_apart(found[function], expected[function]);
                assert!(error <= allowed[function], "of {x:e}: {found:?} should be {expected:?}");
            }
        }
    }
}

#[test]
fn rounding() {
    for (stream, kernels) in language() {
        let (input, mut out) =
            (stream.upload(&[2.5, -2.5, 3.5]).unwrap(), stream.zeros(3).unwrap());
        launch!(stream, kernels.rounding, Grid::linear(3, 3), (&input, &mut out));
        assert_eq!(stream.download(&out).unwrap(), [[2, 2, 3, 3], [-2, -3, -3, -2], [4, 3, 4, 3]]);
    }
}

#[test]
fn every_half_widens_and_every_tie_rounds_to_even() {
    let halves: Vec<_> = (0..=u16::MAX).map(f16::from_bits).collect();
    let ties = halves.windows(2).map(|pair| (pair[0].to_f32() + pair[1].to_f32()) / 2.0);
    let mut floats: Vec<_> = ties.flat_map(|tie| [tie.next_down(), tie, tie.next_up()]).collect();
    floats.extend([65_519.996, 65_520.0, 1e-30]);
    for (stream, kernels) in language() {
        let (input, mut out) =
            (stream.upload(&halves).unwrap(), stream.zeros(halves.len()).unwrap());
        launch!(stream, kernels.widen, Grid::linear(halves.len(), 256), (&input, &mut out));
        for (half, found) in halves.iter().zip(stream.download(&out).unwrap()) {
            assert_eq!(ulps_apart(found, half.to_f32()), 0, "{half}");
        }
        let (input, mut out) =
            (stream.upload(&floats).unwrap(), stream.zeros(floats.len()).unwrap());
        launch!(stream, kernels.narrow, Grid::linear(floats.len(), 256), (&input, &mut out));
        for (&x, found) in floats.iter().zip(stream.download(&out).unwrap()) {
            assert!(
                found.to_bits() == f16::from_f32(x).to_bits() || found.is_nan() && x.is_nan(),
                "{x:e}"
            );
        }
    }
}

#[test]
fn pairs_of_halves() {
    for (stream, kernels) in language() {
        let input = stream.upload(&[[1.5, -3.0].map(f16::from_f32)]).unwrap();
        let mut out = stream.zeros(1).unwrap();
        launch!(stream, kernels.pairs, Grid::linear(1, 1), (&input, &mut out));
        assert_eq!(stream.download(&out).unwrap(), [[3.25, 8.0].map(f16::from_f32)]);
    }
}

#[test]
fn integer_intrinsics() {
    let words: Vec<_> =
        noise(60).iter().map(|x| x.to_bits()).chain([0, 1, 1 << 31, u32::MAX]).collect();
    let expected = words.iter().flat_map(|&x| {
        let first_set = if x == 0 { 0 } else { x.trailing_zeros() + 1 };
        let high = (u64::from(x) * 0xdead_beef) >> 32;
        let higher = (u128::from(x) * 0x1_0000_0001 * 0xfedc_ba98_7654_3210) >> 72;
        [x.count_ones(), x.leading_zeros(), first_set, x.reverse_bits(), high as u32, higher as u32]
    });
    let expected: Vec<_> = expected.collect();
    for (stream, kernels) in language() {
        let (input, mut out) = (stream.upload(&words).unwrap(), stream.zeros(6 * 64).unwrap());
        launch!(stream, kernels.bits, Grid::linear(64, 64), (&input, &mut out));
        assert_eq!(stream.download(&out).unwrap(), expected);
    }
}

#[test]
fn atomics_lose_no_update() {
    for (stream, kernels) in language() {
        let n = if stream.device().is_host() { 400_000 } else { 400 };
        let (mut ints, mut wrapped) = (stream.zeros(5).unwrap(), stream.zeros(1).unwrap());
        let (mut wide, mut real) = (stream.zeros(1).unwrap(), stream.zeros(1).unwrap());
        launch!(
            stream,
            kernels.atomics,
            Grid::linear(n as usize, 100),
            (&mut ints, &mut wrapped, &mut wide, &mut real)
        );
        assert_eq!(stream.download(&ints).unwrap(), [-2 * n, 6 - n, n - 1, 0xfffff, n]);
        assert_eq!(stream.download(&wrapped).unwrap(), [n as u32 % 7]);
        assert_eq!(stream.download(&wide).unwrap(), [(n as u64) << 33]);
        assert_eq!(stream.download(&real).unwrap(), [n as f32 / 2.0]);
    }
}

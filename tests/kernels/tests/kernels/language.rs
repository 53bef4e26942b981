//! Names, types and globals.

use hip::{Device, ErrorKind, Grid};
use kernel_tests::language::{Limits, Packed, Particle, RowF64x3, RowI32x2, Step};

use crate::language;

#[test]
fn kernels_come_from_macros_and_may_share_names_with_libc() {
    for (stream, kernels) in language() {
        let [a, b] = [[2.0, 3.0], [4.0, 5.0]].map(|values| stream.upload(&values).unwrap());
        let mut out = stream.zeros(4).unwrap();
        launch!(stream, kernels.read, Grid::linear(2, 2), (&a, &b, out.slice_mut(..2)));
        launch!(stream, kernels.write, Grid::linear(2, 2), (&a, &b, out.slice_mut(2..)));
        assert_eq!(stream.download(&out).unwrap(), [6.0, 8.0, 8.0, 15.0]);
    }
}

#[test]
fn rust_keywords_are_names() {
    for (stream, kernels) in language() {
        let mut out = stream.zeros(1).unwrap();
        launch!(stream, kernels.r#match, Grid::linear(1, 1), (&mut out, 4, u8::from(true), 0));
        assert_eq!(stream.download(&out).unwrap(), [-4]);
    }
}

#[test]
fn launch_bounds_hold_on_every_device() {
    for (stream, kernels) in language() {
        let mut out = stream.zeros(1).unwrap();
        launch!(stream, kernels.bounded, Grid::linear(1, 1), (&mut out,));
        assert_eq!(stream.download(&out).unwrap(), [7]);
        // SAFETY: the launch is refused.
        let refusal = unsafe { kernels.bounded.launch(&stream, Grid::linear(65, 65), (&mut out,)) };
        assert_eq!(refusal.unwrap_err().kind(), ErrorKind::InvalidLaunch);
    }
}

#[test]
fn structs_and_a_namespaced_global() {
    for (stream, kernels) in language() {
        let particle = |kind| Particle::new(kind, 2.0, [1.0, 2.0, 3.0], [4, 5, 6]);
        let mut particles = stream.upload(&[particle(0), particle(1), particle(1)]).unwrap();
        let step =
            Step { count: 2, push: [0.0, 0.5], limits: Limits::new(-3, 10), ..Step::default() };
        launch!(stream, kernels.physics_advance, Grid::linear(3, 3), (&mut particles, step));
        let moved = |kind, mass| Particle::new(kind, mass, [1.0, 2.0, 3.5], [4, 5, 2]);
        assert_eq!(
            stream.download(&particles).unwrap(),
            [moved(0, -6.0), moved(1, 20.0), particle(1)]
        );
        let steps = kernels.modules()[0].global::<i32>("physics::detail::steps_taken").unwrap();
        assert_eq!(steps.read(&stream).unwrap(), [42]);
    }
}

#[test]
fn structs_are_compared_without_their_padding() {
    assert_eq!(Limits { __padding_1: [7; 3], ..Limits::new(1, 2) }, Limits::new(1, 2));
    assert_ne!(Limits::new(1, 3), Limits::new(1, 2));
}

#[test]
fn packed_structs_and_struct_templates() {
    for (stream, kernels) in language() {
        let packed = stream.upload(&[Packed::default(), Packed::new(1, 70_000)]).unwrap();
        let (mut out, mut byte) = (stream.zeros(1).unwrap(), stream.zeros(1).unwrap());
        let row = RowF64x3::new([1.0, 2.0, 3.0]);
        launch!(stream, kernels.unpack, Grid::linear(1, 1), (&packed, &mut out, row, &mut byte));
        assert_eq!(stream.download(&out).unwrap(), [RowI32x2::new([70_001, 3])]);
        assert_eq!(stream.download(&byte).unwrap(), [9]);
    }
}

#[test]
fn instances_of_templates() {
    for (stream, kernels) in language() {
        let (mut bytes, mut floats) = (stream.zeros(2).unwrap(), stream.zeros(2).unwrap());
        launch!(stream, kernels.fill_bytes, Grid::linear(2, 2), (&mut bytes,));
        let by_name = kernels.modules()[0].kernel::<(hip::InOut<f32>,)>("fill<float, 2>").unwrap();
        launch!(stream, by_name, Grid::linear(1, 1), (floats.slice_mut(1..),));
        launch!(stream, kernels.fill_float_2, Grid::linear(1, 1), (&mut floats,));
        assert_eq!(stream.download(&bytes).unwrap(), [3; 2]);
        assert_eq!(stream.download(&floats).unwrap(), [2.0; 2]);
    }
}

#[test]
fn constant_memory_is_written_from_rust() {
    for (stream, kernels) in language() {
        let weights = kernels.modules()[0].global::<f32>("weights").unwrap();
        assert_eq!(weights.read(&stream).unwrap(), [1.0, 2.0, 3.0]);
        weights.write(&stream, &[4.0, 5.0, 6.0]).unwrap();
        let mut out = stream.zeros(3).unwrap();
        launch!(stream, kernels.weigh, Grid::linear(3, 3), (&mut out,));
        assert_eq!(stream.download(&out).unwrap(), [8.0, 10.0, 12.0]);
        let missing = kernels.modules()[1].global::<f32>("weights").unwrap_err();
        assert_eq!(missing.kind(), ErrorKind::NotFound);
    }
}

#[test]
fn a_file_overloads_a_built_in_function() {
    for (stream, kernels) in language() {
        let mut out = stream.zeros(1).unwrap();
        launch!(
            stream,
            kernels.lesser,
            Grid::linear(1, 1),
            ([1.0, f32::NAN], [2.0, -3.0], &mut out)
        );
        assert_eq!(stream.download(&out).unwrap(), [[1.0, -3.0]]);
    }
}

#[test]
fn a_gpu_only_kernel_runs_only_there() {
    let refusal = kernel_tests::gpu_only::load(Device::host()).unwrap_err();
    assert_eq!(refusal.kind(), ErrorKind::Unsupported);
    assert!(refusal.to_string().contains("kernels/gpu_only.hip"), "{refusal}");
    for gpu in test_support::gpus() {
        let (stream, kernels) = (gpu.stream().unwrap(), kernel_tests::gpu_only::load(gpu).unwrap());
        let mut out = stream.zeros(4).unwrap();
        launch!(stream, kernels.first_lane, Grid::linear(4, 4), (&mut out,));
        assert_eq!(stream.download(&out).unwrap(), [5; 4]);
    }
}

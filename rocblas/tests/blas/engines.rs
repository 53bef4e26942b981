//! Which engine runs, above all on the GPUs that rocBLAS would abort on.

use hip::Device;
use rocblas::{Blas, Coverage, Engine, ErrorKind, GemmType, MatMut, MatRef};
use test_support::{isolated, virtual_gpu};

use crate::gemm::Problem;
use crate::rig::{Rig, gpu_rigs, has_rocblas, rigs};

#[test]
fn the_host_has_one_engine() {
    let host = Device::host();
    assert_eq!(Blas::new(host).unwrap().engine(), Engine::Host);
    assert!(matches!(Coverage::of(host), Coverage::None(_)));
    for engine in [Engine::Rocblas, Engine::Builtin] {
        assert_eq!(Blas::with_engine(host, engine).unwrap_err().kind(), ErrorKind::Unsupported);
    }
}

#[test]
fn each_gpu_prefers_rocblas() {
    for gpu in test_support::gpus() {
        assert_eq!(
            Blas::with_engine(gpu, Engine::Host).unwrap_err().kind(),
            ErrorKind::Unsupported
        );
        let mut rig = Rig::of(Blas::new(gpu).unwrap());
        if virtual_gpu::is_present() && has_rocblas(gpu) {
            assert!(matches!(Coverage::of(gpu), Coverage::Tuned));
            assert_eq!(rig.blas.engine(), Engine::Rocblas);
            assert!(rig.blas.reason().contains("tuned kernels for gfx900"), "{:?}", rig.blas);
        }
        Problem::<f32, f32>::sized(&mut rig, 6, 5, 4).run(&mut rig);
    }
}

#[test]
fn without_rocblas_kernels_the_built_in_ones_give_the_result() {
    // A folder that exists, and holds no kernels.
    isolated().env("ROCBLAS_TENSILE_LIBPATH", env!("CARGO_MANIFEST_DIR")).run(|| {
        for gpu in test_support::gpus() {
            let mut rig = Rig::of(Blas::new(gpu).unwrap());
            assert_eq!(rig.blas.engine(), Engine::Builtin);
            assert!(rig.blas.reason().contains("rocBLAS"), "{:?}", rig.blas);
            assert!(Blas::with_engine(gpu, Engine::Rocblas).is_err());
            Problem::<f32, f32>::sized(&mut rig, 66, 5, 21).run(&mut rig);
            crate::matrix::gemv::<f32>(&mut rig);
        }
    });
}

/// An integrated gfx90c runs gfx900's instructions, but no rocBLAS here ships kernels under its name.
#[test]
fn a_gpu_that_rocblas_would_abort_on_gives_right_results() {
    virtual_gpu::isolated().gpus("gfx90c,integrated").run(|| {
        let mut rig = Rig::of(Blas::new(Device::best()).unwrap());
        assert!(rig.blas.reason().contains("no kernels for gfx90c"), "{:?}", rig.blas);
        Problem::<f32, f32>::sized(&mut rig, 66, 5, 21).run(&mut rig);
        crate::vector::updates::<f32>(&mut rig);
    });
}

/// Hides the libraries whose names start with one of `missing` from a process that has loaded none.
#[cfg(unix)]
fn without(missing: &[&str]) -> tempfile::TempDir {
    let installed = std::env::var("HIP_TEST_ROCM_ROOT").unwrap() + "/usr/lib/x86_64-linux-gnu";
    let folder = tempfile::tempdir().unwrap();
    for file in std::fs::read_dir(installed).unwrap().map(Result::unwrap) {
        let name = file.file_name().into_string().unwrap();
        if !missing.iter().any(|missing| name.starts_with(missing)) {
            std::os::unix::fs::symlink(file.path(), folder.path().join(name)).unwrap();
        }
    }
    hip::search_only([folder.path()]).unwrap();
    folder
}

#[test]
#[cfg(unix)]
fn a_missing_library_fails_only_what_needs_it() {
    virtual_gpu::isolated().run(|| {
        let _folder = without(&["librocblas"]);
        let mut rig = Rig::of(Blas::new(Device::best()).unwrap());
        assert_eq!(rig.blas.engine(), Engine::Builtin);
        assert!(matches!(Coverage::of(Device::best()), Coverage::None(why) if why.kind() == ErrorKind::Unavailable));
        Problem::<f32, f32>::sized(&mut rig, 6, 5, 4).run(&mut rig);
    });
    // Before ROCm 7, HIP's own library holds hiprtc too.
    if test_support::rocm() == Some(7) {
        virtual_gpu::isolated().run(|| {
            let _folder = without(&["libhiprtc"]);
            let mut rig = Rig::of(Blas::new(Device::best()).unwrap());
            Problem::<f32, f32>::sized(&mut rig, 6, 5, 4).run(&mut rig);
            assert_eq!(rig.blas.engine(), Engine::Rocblas);
        });
        virtual_gpu::isolated().run(|| {
            let _folder = without(&["librocblas", "libhiprtc"]);
            let error = Blas::new(Device::best()).unwrap_err();
            assert_eq!(error.kind(), ErrorKind::Unavailable);
            assert!(
                error.message().contains("rocBLAS") && error.message().contains("hiprtc"),
                "{error}"
            );
        });
    }
}

#[test]
fn atomics_are_off_whatever_the_default() {
    let child =
        virtual_gpu::isolated().env("ROCBLAS_DEFAULT_ATOMICS_MODE", "1").env("ROCBLAS_LAYER", "1");
    let outcome = child
        .outcome(|| crate::vector::updates::<f32>(&mut Rig::new(Device::best(), Engine::Rocblas)));
    let Some(outcome) = outcome else { return };
    // rocBLAS ends each line of its trace with the handle's mode.
    let calls: Vec<_> =
        outcome.stderr.lines().filter(|line| line.starts_with("rocblas_saxpy")).collect();
    assert!(outcome.status.success() && !calls.is_empty(), "{outcome:?}");
    assert!(calls.iter().all(|call| call.contains("atomics_not_allowed")), "{calls:#?}");
}

/// The virtual GPU runs only gfx900 code, so on these it checks no more than that work arrives.
#[test]
fn gpus_that_rocblas_was_not_built_for_get_the_built_in_kernels() {
    let gpus =
        "gfx1031,wavefront=32;gfx1036,wavefront=32,integrated;gfx1103,wavefront=32,integrated";
    virtual_gpu::isolated().gpus(gpus).options("skip").run(|| {
        for gpu in test_support::gpus() {
            let processor = gpu.properties().target.as_ref().unwrap().processor();
            let Coverage::None(why) = Coverage::of(gpu) else { panic!("{gpu} has coverage") };
            assert!(why.message().contains(&format!("no kernels for {processor}")), "{why}");
            assert_eq!(
                Blas::with_engine(gpu, Engine::Rocblas).unwrap_err().kind(),
                ErrorKind::Unsupported
            );

            let Rig { stream, mut blas, .. } = Rig::of(Blas::new(gpu).unwrap());
            assert_eq!((blas.engine(), blas.reason()), (Engine::Builtin, why.message()));
            let (x, mut y) = (stream.alloc::<f32>(4).unwrap(), stream.alloc::<f32>(4).unwrap());
            let before = virtual_gpu::counts().dispatches;
            let (a, c) =
                (MatRef::row_major(&x, 2, 2).unwrap(), MatMut::row_major(&mut y, 2, 2).unwrap());
            blas.gemm(&stream, 1.0, a, a, 0.0, c).unwrap();
            stream.synchronize().unwrap();
            assert_eq!(virtual_gpu::counts().dispatches - before, 1);
        }
    });
}

#[test]
fn generic_kernels_are_reported_and_both_engines_offered() {
    virtual_gpu::isolated().gpus("gfx1010,wavefront=32").options("skip").run(|| {
        for gpu in test_support::gpus() {
            assert!(matches!(Coverage::of(gpu), Coverage::Generic));
            let blas = Blas::new(gpu).unwrap();
            assert_eq!(blas.engine(), Engine::Rocblas);
            assert!(blas.reason().contains("only generic kernels for gfx1010"), "{blas:?}");
            assert_eq!(Blas::with_engine(gpu, Engine::Builtin).unwrap().engine(), Engine::Builtin);
        }
    });
}

#[test]
fn gpus_of_two_architectures_both_get_work() {
    virtual_gpu::isolated().gpus("gfx906;gfx900").options("skip").run(|| {
        let gpus: Vec<_> = test_support::gpus();
        // The second's first call must not spoil the first's later ones.
        for gpu in [gpus[0], gpus[1], gpus[0]] {
            // Both exist before either computes.
            let blas: Vec<_> = gpus.iter().map(|&gpu| Blas::new(gpu).unwrap()).collect();
            let mut rig = Rig::of(blas.into_iter().find(|blas| blas.device() == gpu).unwrap());
            let runs = gpu.properties().target.as_ref().unwrap().processor() == "gfx900";
            virtual_gpu::skip_kernels(!runs);
            // The larger size gets a kernel that is tuned for one architecture.
            let order = if runs { 20 } else { 256 };
            let mut problem = Problem::<f32, f32>::sized(&mut rig, order, order, order);
            let before = virtual_gpu::counts().dispatches;
            problem
                .submit(&mut rig.blas, &rig.stream)
                .and_then(|()| rig.stream.synchronize())
                .unwrap();
            assert!(virtual_gpu::counts().dispatches > before);
            if runs {
                problem.check(&rig);
            }
        }
    });
}

#[test]
fn after_a_warm_up_the_first_gemm_loads_nothing() {
    virtual_gpu::isolated().run(|| {
        for mut rig in gpu_rigs() {
            rig.blas.warm_up(GemmType::F64).unwrap();
            let loaded = || virtual_gpu::counts().executables;
            let before = loaded();
            let mut rig = Rig::new(rig.blas.device(), rig.blas.engine());
            for _ in 0..8 {
                Problem::<f64, f64>::sized(&mut rig, 40, 33, 20).run(&mut rig);
            }
            assert_eq!(loaded(), before, "{:?}", rig.blas);
        }
    });
}

#[test]
fn every_type_warms_up() {
    for mut rig in rigs() {
        GemmType::ALL.into_iter().for_each(|ty| rig.blas.warm_up(ty).unwrap());
    }
}

/// Before version 4, rocBLAS ignores a launch that fails.
#[test]
#[cfg(unix)]
fn a_kernel_that_cannot_be_launched_is_never_a_success() {
    virtual_gpu::isolated().gpus("gfx1030,wavefront=32").options("skip").run(|| {
        let library = hip::sys::Library::Rocblas.load().unwrap();
        let versions = library.path().with_file_name("rocblas");
        let installed = std::fs::read_dir(versions).unwrap().next().unwrap().unwrap().path();
        let folder = tempfile::tempdir().unwrap();
        for file in std::fs::read_dir(installed.join("library")).unwrap().map(Result::unwrap) {
            let name = file.file_name().into_string().unwrap();
            if name.ends_with(".dat") || name.starts_with("Kernels") {
                std::os::unix::fs::symlink(file.path(), folder.path().join(name)).unwrap();
            }
        }
        // SAFETY: this process runs one test, which has started no thread.
        unsafe { std::env::set_var("ROCBLAS_TENSILE_LIBPATH", folder.path()) };

        // At this size it wants a tuned kernel, which the folder lacks.
        let mut rig = Rig::new(Device::best(), Engine::Rocblas);
        let mut problem = Problem::<f32, f32>::sized(&mut rig, 256, 256, 256);
        let error = problem.submit(&mut rig.blas, &rig.stream).unwrap_err();
        assert!(error.to_string().contains("rocBLAS"), "{error}");
    });
}

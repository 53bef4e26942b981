//! Routines inside graphs, and on streams that come and go.

use rocblas::{Blas, Complex32, Diagonal, Engine, Layout, MatMut, MatRef, Result, Side, Triangle};
use test_support::{isolated, virtual_gpu};

use crate::gemm::{Problem, alike, submit_listed};
use crate::rig::{Rig, gpu_rigs, rigs};

#[test]
fn the_first_call_of_a_process_may_be_recorded() {
    isolated().run(|| {
        for mut rig in rigs() {
            let mut problem = Problem::<f32, f32>::sized(&mut rig, 9, 7, 5);
            let graph =
                rig.stream.device().graph(|recorder| problem.submit(&mut rig.blas, recorder));
            problem.c.check(&rig, "a GEMM that was only recorded", |_, _, _| None);
            graph.unwrap().launch(&rig.stream).unwrap();
            problem.check(&rig);
        }
    });
}

#[test]
fn a_graph_outlives_its_blas_and_its_address_lists() {
    for mut rig in rigs() {
        let device = rig.stream.device();
        let mut problems = alike::<f32, f32>(&mut rig, [6, 5, 4], [1.5, 0.0]);
        let mut blas = Blas::with_engine(device, rig.blas.engine()).unwrap();
        let graph =
            device.graph(|recorder| submit_listed(&mut problems, &mut blas, recorder)).unwrap();
        drop(blas);

        for _ in 0..2 {
            // Whatever the graph failed to keep would be reused here.
            let mut others = alike::<f32, f32>(&mut rig, [6, 5, 4], [2.0, 1.0]);
            submit_listed(&mut others, &mut rig.blas, &rig.stream).unwrap();
            graph.launch(&rig.stream).unwrap();
            problems.iter().chain(&others).for_each(|problem| problem.check(&rig));
        }
    }
}

#[test]
fn every_routine_can_be_recorded() -> Result<()> {
    for Rig { stream, mut blas, .. } in rigs() {
        let a = stream.upload(&[2.0f32, 0.0, 1.0, 4.0])?;
        let a = MatRef::row_major(&a, 2, 2)?;
        let (mut x, mut y) = (stream.zeros::<f32>(2)?, stream.zeros::<f32>(2)?);
        let (mut c, mut d) = (stream.zeros::<f32>(4)?, stream.zeros::<f32>(4)?);
        let (mut sums, mut position) = (stream.zeros::<f32>(3)?, stream.zeros::<u64>(1)?);
        let graph = stream.device().graph(|queue| {
            blas.gemv(queue, 1.0, a, &x, 0.0, &mut y)?;
            let b = MatMut::col_major(&mut y, 2, 1)?;
            blas.trsm(queue, Side::Left, Triangle::Lower, Diagonal::Stored, 1.0, a, b)?;
            blas.axpy(queue, 2.0, &x, &mut y)?;
            blas.swap(queue, &mut x, &mut y)?;
            blas.scal(queue, -1.0, &mut x)?;
            blas.dot_into(queue, &x, &y, sums.slice_mut(..1))?;
            blas.nrm2_into(queue, &x, sums.slice_mut(1..2))?;
            blas.asum_into(queue, &x, sums.slice_mut(2..))?;
            blas.iamax_into(queue, &x, &mut position)?;
            let mut c = MatMut::row_major(&mut c, 2, 2)?;
            blas.geam(queue, 1.0, a, 1.0, a.t(), c.reborrow())?;
            blas.syrk(queue, Triangle::Lower, 1.0, a, 1.0, c.reborrow())?;
            blas.ger(queue, 1.0, &y, &y, c.reborrow())?;
            blas.gemm(queue, 1.0, a, c.as_ref(), 0.0, MatMut::row_major(&mut d, 2, 2)?)
        })?;
        for sign in [1.0, -1.0] {
            stream.copy_from_host(&mut x, &[3.0 * sign, 4.0 * sign])?;
            graph.launch(&stream)?;
            assert_eq!(stream.download(&x)?, [-9.0 * sign, -12.0 * sign], "{blas:?}");
            assert_eq!(stream.download(&sums)?, [-75.0, 15.0, 21.0], "{blas:?}");
            assert_eq!(stream.download(&position)?, [2], "{blas:?}");
            assert_eq!(stream.download(&d)?, [34.0, 26.0, 77.0, 177.0], "{blas:?}");
        }
    }
    Ok(())
}

#[test]
fn a_recorded_call_that_rocblas_declines_takes_the_built_in_kernel() {
    for rig in gpu_rigs().into_iter().filter(|rig| rig.blas.engine() == Engine::Rocblas) {
        let device = rig.stream.device();
        let mut rig = Rig::of(Blas::new(device).unwrap());
        let mut problem =
            Problem::<Complex32, Complex32>::new(&mut rig, [Layout::col_major(4, 4); 3]);
        problem.a.conjugate = true;
        let graph = device.graph(|recorder| problem.submit(&mut rig.blas, recorder)).unwrap();
        graph.launch(&rig.stream).unwrap();
        problem.check(&rig);
    }
}

#[test]
fn one_blas_serves_streams_that_are_dropped() {
    for mut rig in rigs() {
        let device = rig.stream.device();
        for _ in 0..8 {
            let mut problem = Problem::<f32, f32>::sized(&mut rig, 5, 4, 3);
            problem.submit(&mut rig.blas, &device.stream().unwrap()).unwrap();
            problem.check(&rig);
            // This waits until the stream is destroyed, if nothing keeps it.
            device.trim();
        }
    }
}

#[test]
fn threads_may_each_have_a_blas() {
    std::thread::scope(|scope| {
        for mut rig in rigs().into_iter().chain(rigs()) {
            scope.spawn(move || {
                for _ in 0..4 {
                    Problem::<f32, f32>::sized(&mut rig, 20, 9, 7).run(&mut rig);
                }
            });
        }
    });
}

#[test]
fn a_borrowed_stream_may_be_destroyed_between_calls() {
    for mut rig in gpu_rigs() {
        let device = rig.stream.device();
        for _ in 0..3 {
            let mut problem = Problem::<f32, f32>::sized(&mut rig, 5, 4, 3);
            let owner = device.stream().unwrap();
            // SAFETY: its owner outlives the borrow.
            let borrowed =
                unsafe { hip::Stream::borrow_raw(device, owner.as_raw().unwrap()) }.unwrap();
            problem.submit(&mut rig.blas, &borrowed).unwrap();
            drop((borrowed, owner));
            device.trim();
            problem.check(&rig);
        }
    }
}

#[test]
fn calls_return_at_once_and_keep_what_they_use() {
    virtual_gpu::isolated().run(|| {
        for mut rig in gpu_rigs() {
            let Rig { stream, blas, .. } = &mut rig;
            let other = stream.device().stream().unwrap();
            let x = stream.upload(&[2.0f32; 4]).unwrap();
            let (mut c, mut sum) = (stream.zeros::<f32>(4).unwrap(), stream.zeros(1).unwrap());
            let mut step = |blas: &mut Blas| {
                let a = MatRef::row_major(&x, 2, 2)?;
                blas.gemm(stream, 1.0, a, a, 1.0, MatMut::row_major(&mut c, 2, 2)?)?;
                blas.dot_into(&other, &c, &x, &mut sum)
            };
            step(blas).unwrap();
            let mut brief = Blas::with_engine(blas.device(), blas.engine()).unwrap();

            let paused = virtual_gpu::pause();
            step(&mut brief).unwrap();
            drop((brief, x, c));
            let mut reused = other.alloc::<f32>(4).unwrap();
            other.fill(&mut reused, f32::NAN).unwrap();
            drop(paused);
            assert_eq!(stream.download(&sum).unwrap(), [128.0], "{blas:?}");
        }
    });
}

/// Asked only for their workspace, rocBLAS launches the kernels of these all the same.
#[test]
fn recording_writes_nothing() -> Result<()> {
    for Rig { stream, mut blas, .. } in rigs() {
        let a = stream.upload(&[1.0f32; 4])?;
        let mut b = stream.upload(&[5.0f32; 8])?;
        let graph = stream.device().graph(|queue| {
            let (a, x) = (MatRef::col_major(&a, 2, 2)?, MatMut::col_major(&mut b, 2, 2)?);
            blas.trsm(queue, Side::Left, Triangle::Lower, Diagonal::Unit, 0.0, a, x)?;
            let (none, column) = (a.submatrix(.., ..0), a.submatrix(.., ..1));
            let c = MatMut::col_major(b.slice_mut(4..), 2, 1)?;
            blas.gemm(queue, 1.0, a, column, 2.0, c)?;
            blas.gemv(queue, 1.0, none, none.row(0), 2.0, b.slice_mut(4..6))?;
            blas.dot_into(queue, none.row(0), none.row(0), b.slice_mut(6..7))?;
            blas.asum_into(queue, none.row(0), b.slice_mut(7..))
        })?;
        // This waits for every stream, even one that no buffer knows of.
        drop(Blas::with_engine(blas.device(), blas.engine())?);
        assert_eq!(stream.download(&b)?, [5.0; 8], "{blas:?}");
        graph.launch(&stream)?;
        assert_eq!(stream.download(&b)?, [0.0, 0.0, 0.0, 0.0, 24.0, 24.0, 0.0, 0.0], "{blas:?}");
    }
    Ok(())
}

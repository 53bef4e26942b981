//! What views and routines refuse, and how they say so.

use hip::{Device, DeviceBuffer};
use rocblas::{
    BatchMut, BatchRef, Blas, Complex32, Diagonal, ErrorKind, Layout, MatMut, MatRef, Result, Side,
    Triangle, VecRef,
};

use crate::rig::{Rig, rigs};

fn buffer<T: rocblas::Element>(len: usize) -> DeviceBuffer<T> {
    Device::host().stream().unwrap().zeros(len).unwrap()
}

#[track_caller]
fn assert_invalid<T>(result: Result<T>, words: &str) {
    let error = result.err().expect("it should have been refused");
    assert_eq!(error.kind(), ErrorKind::InvalidArgument, "{error}");
    assert!(error.message().contains(words), "{error}");
}

#[test]
fn a_matrix_must_fit_its_buffer() {
    let data = buffer::<f32>(11);
    assert_invalid(
        MatRef::row_major(&data, 3, 4),
        "3x4 row-major matrix needs 12 elements, but the buffer has 11",
    );
    assert_invalid(MatRef::new(&data, Layout::col_major(4, 3).padded(3)), "columns");
    assert_invalid(MatRef::new(&data, Layout::row_major(3, 2).padded(5)), "needs 12");
    // The last row needs no padding, and an empty matrix no memory.
    MatRef::new(&data, Layout::row_major(3, 3).padded(4)).unwrap();
    MatRef::row_major(&data, usize::MAX, 0).unwrap();
}

#[test]
fn sizes_cannot_wrap_around() {
    let (mut data, half) = (buffer::<f32>(16), usize::MAX / 2 + 1);
    let two = Layout::row_major(2, 2);
    assert_invalid(MatRef::row_major(&data, half, 2), "address space");
    assert_invalid(MatRef::new(&data, Layout::col_major(1, 3).padded(half)), "address space");
    assert_invalid(VecRef::strided(&data, 3, half), "address space");
    assert_invalid(BatchRef::strided(&data, two, 3, half), "address space");
    assert_invalid(BatchMut::new(&mut data, two, half + 1), "address space");
}

#[test]
fn the_stride_of_empty_matrices_is_ignored() -> Result<()> {
    for Rig { stream, mut blas, .. } in rigs() {
        let (empty, mut out) = (stream.zeros::<f32>(0)?, stream.upload(&[1.0f32, 2.0, 3.0])?);
        let a = BatchRef::strided(&empty, Layout::row_major(1, 0), 3, usize::MAX)?;
        let c = BatchMut::new(&mut out, Layout::row_major(1, 1), 3)?;
        blas.gemm_strided_batched(&stream, f32::INFINITY, a, a.t(), 2.0, c)?;
        assert_eq!(stream.download(&out)?, [2.0, 4.0, 6.0], "{blas:?}");
    }
    Ok(())
}

#[test]
fn a_vector_must_fit_its_buffer_and_advance() {
    let data = buffer::<f64>(7);
    assert_eq!(VecRef::strided(&data, 3, 3).unwrap().len(), 3);
    assert_invalid(VecRef::strided(&data, 3, 4), "needs 9");
    assert_invalid(VecRef::strided(&data, 3, 0), "at least 1");
}

#[test]
fn every_accepted_batch_of_outputs_is_disjoint() {
    let (mut data, mut accepted) = (buffer::<f32>(200), 0);
    for shape in 0..3 * 3 * 8 * 4 * 20 {
        let (rows, cols, ld) = (1 + shape % 3, 1 + shape / 3 % 3, 1 + shape / 9 % 8);
        let (count, stride) = (1 + shape / 72 % 4, shape / 288);
        if BatchMut::strided(&mut data, Layout::row_major(rows, cols).padded(ld), count, stride)
            .is_ok()
        {
            let place =
                |cell| cell / (rows * cols) * stride + cell / cols % rows * ld + cell % cols;
            let places: std::collections::HashSet<_> =
                (0..count * rows * cols).map(place).collect();
            assert_eq!(
                places.len(),
                count * rows * cols,
                "{count} of {rows}x{cols}, ld {ld}, stride {stride}"
            );
            accepted += 1;
        }
    }
    assert!(accepted > 2000, "{accepted}");
    assert_invalid(BatchMut::strided(&mut data, Layout::row_major(2, 2), 2, 0), "overlap");
}

#[test]
fn parts_of_a_matrix_are_the_right_elements() {
    let stream = Device::host().stream().unwrap();
    let mut blas = Blas::new(Device::host()).unwrap();
    let data = stream.upload(&(0..20).map(|i| i as f32).collect::<Vec<_>>()).unwrap();
    let block = MatRef::row_major(&data, 4, 5).unwrap().submatrix(1.., 2..=3);
    let mut elements = |vector: VecRef<f32>| {
        let mut copy = stream.zeros(vector.len()).unwrap();
        blas.copy(&stream, vector, &mut copy).unwrap();
        stream.download(&copy).unwrap()
    };
    assert_eq!(elements(block.row(1)), [12.0, 13.0]);
    assert_eq!(elements(block.col(1)), [8.0, 13.0, 18.0]);
    assert_eq!(elements(block.t().row(0)), [7.0, 12.0, 17.0]);
    assert_eq!(elements(block.diagonal()), [7.0, 13.0]);
    assert_eq!(elements(block.submatrix(3.., ..).col(1)), []);
}

#[test]
#[should_panic = "columns 1..4 are out of range for a matrix of 3 columns"]
fn slicing_out_of_range_panics() {
    let _ = MatRef::row_major(&buffer::<f32>(100), 2, 3).unwrap().submatrix(.., 1..4);
}

#[test]
#[should_panic = "conjugated"]
fn a_vector_does_not_silently_lose_a_conjugation() {
    MatRef::row_major(&buffer::<Complex32>(4), 2, 2).unwrap().adjoint().col(0);
}

#[test]
fn shapes_must_agree() -> Result<()> {
    for Rig { stream, mut blas, .. } in rigs() {
        let (data, mut out) = (stream.zeros::<f32>(36)?, stream.zeros::<f32>(36)?);
        let (a, two, three) = (MatRef::row_major(&data, 2, 3)?, data.slice(..2), data.slice(..3));
        let mut c = MatMut::row_major(&mut out, 2, 2)?;
        assert_invalid(
            blas.gemm(&stream, 1.0, a, a, 0.0, c.reborrow()),
            "A is 2x3, B is 2x3 and C is 2x2",
        );
        assert_invalid(blas.gemm(&stream, 1.0, a.t(), a, 0.0, c.reborrow()), "C is 2x2");
        assert_invalid(blas.geam(&stream, 1.0, a, 1.0, a, c.reborrow()), "geam: A is 2x3");
        assert_invalid(
            blas.ger(&stream, 1.0, two, three, c.reborrow()),
            "need 2 and 2 elements, not 2 and 3",
        );
        assert_invalid(blas.gemv(&stream, 1.0, a, two, 0.0, c.reborrow().col(0)), "need 3 and 2");
        assert_invalid(
            blas.syrk(&stream, Triangle::Lower, 1.0, a.t(), 0.0, c.reborrow()),
            "must be 3x3",
        );
        let solved =
            blas.trsm(&stream, Side::Left, Triangle::Lower, Diagonal::Unit, 1.0, a, c.reborrow());
        assert_invalid(solved, "must be 2x2, not 2x3");
        assert_invalid(
            blas.axpy(&stream, 1.0, three, c.reborrow().row(0)),
            "x has 3 elements, but y has 2",
        );
        assert_invalid(blas.copy(&stream, three, c.reborrow().row(0)), "copy");
        assert_invalid(blas.dot(&stream, two, three), "dot");

        let other = MatRef::col_major(&data, 1, 3)?.t();
        let (top, bottom) = c.split_at_col(1);
        let mut outputs = [top, bottom];
        let mixed = [a, MatRef::col_major(&data, 2, 3)?];
        let listed = blas.gemm_batched(&stream, 1.0, &mixed, &[other; 2], 0.0, &mut outputs);
        assert_invalid(listed, "A[1] is a 2x3 column-major");
        assert_invalid(
            blas.gemm_batched(&stream, 1.0, &[a], &[other; 2], 0.0, &mut outputs),
            "1, 2 and 2",
        );
        assert_invalid(blas.nrm2_into(&stream, two, &mut out), "1 element, not 36");
        blas.gemm_batched::<f32, f32>(&stream, 1.0, &[], &[], 0.0, &mut [])?;
    }
    Ok(())
}

#[test]
fn devices_must_agree() -> Result<()> {
    for Rig { stream, mut blas, .. } in rigs() {
        for other in test_support::devices().into_iter().filter(|&other| other != stream.device()) {
            let elsewhere = other.stream()?;
            for len in [0, 4] {
                let (mut here, mut there) =
                    (stream.zeros::<f32>(len)?, elsewhere.zeros::<f32>(len)?);
                let results = [
                    blas.axpy(&stream, 1.0, &there, &mut here),
                    blas.scal(&stream, 2.0, &mut there),
                    blas.scal(&elsewhere, 2.0, &mut there),
                ];
                assert_eq!(
                    results.map(|result| result.unwrap_err().kind()),
                    [ErrorKind::WrongDevice; 3]
                );
            }
        }
    }
    Ok(())
}

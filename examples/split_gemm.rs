//! One GEMM split over two GPUs. The host device stands in for any that is missing.
//!
//! Each device takes half of the rows of A, and all of B. No event is needed: a copy between
//! devices waits for the work that writes its source.

use std::iter::zip;
use std::time::Instant;

use anyhow::{Result, ensure};
use clap::{Parser, value_parser};
use hip::{Device, DeviceBuffer, Stream};
use rocblas::{Blas, GemmType, MatMut, MatRef};

/// Multiplies two square matrices on two devices.
#[derive(Parser)]
struct Options {
    /// The rows and columns of each matrix
    #[arg(long, default_value_t = 2048, value_parser = value_parser!(u16).range(2..))]
    size: u16,
}

/// One device's rows of the product.
struct Share {
    stream: Stream,
    blas: Blas,
    a: DeviceBuffer<f32>,
    b: DeviceBuffer<f32>,
    c: DeviceBuffer<f32>,
}

impl Share {
    fn new(device: Device, a: &[f32], b: &[f32]) -> Result<Self> {
        let (stream, mut blas) = (device.stream()?, Blas::new(device)?);
        blas.warm_up(GemmType::F32)?;
        println!("On {device}, with the {} engine", blas.engine());
        Ok(Self {
            a: stream.upload(a)?,
            b: stream.upload(b)?,
            c: stream.alloc(a.len())?,
            stream,
            blas,
        })
    }

    fn multiply(&mut self, n: usize) -> hip::Result<()> {
        let rows = self.a.len() / n;
        let (a, b) = (MatRef::row_major(&self.a, rows, n)?, MatRef::row_major(&self.b, n, n)?);
        self.blas.gemm(&self.stream, 1.0, a, b, 0.0, MatMut::row_major(&mut self.c, rows, n)?)
    }
}

fn main() -> Result<()> {
    let n = usize::from(Options::parse().size);
    fastrand::seed(1);
    let (a, b) = (small_integers(n * n), small_integers(n * n));

    let gpus = Device::gpus().unwrap_or_default();
    let device = |index: usize| gpus.get(index).copied().unwrap_or_else(Device::host);
    let (top, bottom) = a.split_at(n / 2 * n);
    let (mut first, mut second) =
        (Share::new(device(0), top, &b)?, Share::new(device(1), bottom, &b)?);

    // Both products are queued before anything waits, and then gathered on the first device.
    let start = Instant::now();
    first.multiply(n)?;
    second.multiply(n)?;
    let mut c = first.stream.alloc(n * n)?;
    first.stream.copy(c.slice_mut(..top.len()), &first.c)?;
    first.stream.copy(c.slice_mut(top.len()..), &second.c)?;
    first.stream.synchronize()?;
    let time = start.elapsed();

    // Freivalds' check: C x = A (B x), for a random x.
    let c = first.stream.download(&c)?;
    let x: Vec<i64> = (0..n).map(|_| fastrand::i64(1..1000)).collect();
    ensure!(apply(&c, &x) == apply(&a, &apply(&b, &x)), "the product is wrong");
    println!("The {n} x {n} product is exact, and took {time:.2?}");
    Ok(())
}

/// Values whose products `f32` sums without rounding.
fn small_integers(len: usize) -> Vec<f32> {
    (0..len).map(|_| fastrand::i8(-4..=4).into()).collect()
}

fn apply(matrix: &[f32], x: &[i64]) -> Vec<i64> {
    matrix.chunks(x.len()).map(|row| zip(row, x).map(|(&m, x)| m as i64 * x).sum()).collect()
}

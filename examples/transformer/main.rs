//! A transformer block in `f16`: batched GEMM for causal attention, with kernels for softmax, layer
//! norm and GELU. It is checked against the same block in `f64`.

mod block;
mod model;
mod reference;

use std::iter::zip;

use anyhow::{Result, ensure};
use clap::Parser;
use rocblas::f16;

use crate::block::Layers;
use crate::model::{Shape, Weights, uniform};

/// Runs a transformer block in f16, and checks it against f64.
#[derive(Parser)]
struct Options {
    #[command(flatten)]
    shape: Shape,
}

fn main() -> Result<()> {
    let Options { shape } = Options::parse();
    ensure!(shape.tokens > 0 && shape.width() > 0, "no size may be zero");
    fastrand::seed(1);
    let weights = Weights::random(shape.width());
    let input = uniform(shape.tokens * shape.width(), -1.0, 1.0);

    let device = hip::Device::best();
    let stream = device.stream()?;
    let mut layers = Layers::new(device, shape)?;
    println!("On {device}, with the {} engine", layers.blas.engine());
    let resident = weights.upload(&stream)?;

    // The first pass also loads the kernels, so it is the second that is timed.
    layers.block(&stream, &resident, &mut stream.upload(&input)?)?;
    let mut x = stream.upload(&input)?;
    let start = stream.record()?;
    layers.block(&stream, &resident, &mut x)?;
    let time = stream.record()?.elapsed_since(&start)?;
    println!("{} tokens of width {} take {time:.2?}", shape.tokens, shape.width());

    let expected = reference::block(shape, &weights, &input);
    let errors = zip(stream.download(&x)?, &expected).map(|(got, want)| got.to_f64() - want);
    let error = norm(errors) / norm(expected.iter().copied());
    println!("The relative error is {error:.1e}");
    ensure!(error < 2.0 * f16::EPSILON.to_f64(), "that is more than rounding to f16 explains");
    Ok(())
}

fn norm(values: impl Iterator<Item = f64>) -> f64 {
    values.map(|value| value * value).sum::<f64>().sqrt()
}

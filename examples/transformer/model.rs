//! A block's shape and weights, wherever they are kept.

use rocblas::f16;

#[derive(Clone, Copy, clap::Args)]
pub struct Shape {
    /// The length of the sequence
    #[arg(long, default_value_t = 256)]
    pub tokens: usize,
    /// The number of attention heads
    #[arg(long, default_value_t = 8)]
    pub heads: usize,
    /// The features of each head
    #[arg(long, default_value_t = 64)]
    pub head_width: usize,
}

impl Shape {
    /// The features of each token.
    pub fn width(self) -> usize {
        self.heads * self.head_width
    }
}

/// The matrices are row-major, with a row for each output, as PyTorch keeps them.
pub struct Weights<T> {
    pub attention_gain: T,
    /// The projections to queries, keys and values, one below the other.
    pub qkv: T,
    pub merge: T,
    pub mlp_gain: T,
    pub expand: T,
    pub contract: T,
}

impl Weights<Vec<f16>> {
    /// Weights that keep the variance of the activations near 1.
    pub fn random(width: usize) -> Self {
        let gain = || uniform(width, 0.5, 1.5);
        let matrix = |outputs: usize, inputs: usize| {
            let bound = (3.0 / inputs as f32).sqrt();
            uniform(outputs * inputs, -bound, bound)
        };
        Self {
            attention_gain: gain(),
            qkv: matrix(3 * width, width),
            merge: matrix(width, width),
            mlp_gain: gain(),
            expand: matrix(4 * width, width),
            contract: matrix(width, 4 * width),
        }
    }

    pub fn upload(&self, stream: &hip::Stream) -> hip::Result<Weights<hip::DeviceBuffer<f16>>> {
        Ok(Weights {
            attention_gain: stream.upload(&self.attention_gain)?,
            qkv: stream.upload(&self.qkv)?,
            merge: stream.upload(&self.merge)?,
            mlp_gain: stream.upload(&self.mlp_gain)?,
            expand: stream.upload(&self.expand)?,
            contract: stream.upload(&self.contract)?,
        })
    }
}

pub fn uniform(len: usize, low: f32, high: f32) -> Vec<f16> {
    (0..len).map(|_| f16::from_f32(low + (high - low) * fastrand::f32())).collect()
}

//! The block on a device. Activations are row-major, with a row for each token.

use hip::{Device, DeviceBuffer, Grid, Queue, Result};
use rocblas::{BatchMut, BatchRef, Blas, Layout, MatMut, MatRef, f16};

use crate::model::{Shape, Weights};

hip::include_kernels!(layers);

pub type Tensor = DeviceBuffer<f16>;

/// The threads in a block that works on one row, as in layers.hip.
const TEAM: [u32; 3] = [64, 1, 1];

pub struct Layers {
    shape: Shape,
    kernels: layers::Kernels,
    pub blas: Blas,
}

impl Layers {
    pub fn new(device: Device, shape: Shape) -> Result<Self> {
        Ok(Self { shape, kernels: layers::load(device)?, blas: Blas::new(device)? })
    }

    /// Queues one block, in place. Temporaries are allocated and dropped freely: they come from the
    /// device's cache, and outlive the work that uses them.
    pub fn block(
        &mut self,
        queue: &Queue,
        weights: &Weights<Tensor>,
        x: &mut Tensor,
    ) -> Result<()> {
        let normed = self.layer_norm(queue, x, &weights.attention_gain)?;
        let mut qkv = queue.alloc(3 * x.len())?;
        self.linear(queue, &normed, &weights.qkv, 0.0, &mut qkv)?;
        let attended = self.attention(queue, &qkv)?;
        self.linear(queue, &attended, &weights.merge, 1.0, x)?;

        let normed = self.layer_norm(queue, x, &weights.mlp_gain)?;
        let mut hidden = queue.alloc(4 * x.len())?;
        self.linear(queue, &normed, &weights.expand, 0.0, &mut hidden)?;
        self.gelu(queue, &mut hidden)?;
        self.linear(queue, &hidden, &weights.contract, 1.0, x)
    }

    /// `y = x Wᵀ + keep y`.
    fn linear(
        &mut self,
        queue: &Queue,
        x: &Tensor,
        w: &Tensor,
        keep: f32,
        y: &mut Tensor,
    ) -> Result<()> {
        let tokens = self.shape.tokens;
        let (inputs, outputs) = (x.len() / tokens, y.len() / tokens);
        let (x, w) =
            (MatRef::row_major(x, tokens, inputs)?, MatRef::row_major(w, outputs, inputs)?);
        self.blas.gemm(queue, 1.0, x, w.t(), keep, MatMut::row_major(y, tokens, outputs)?)
    }

    /// `softmax(Q Kᵀ / √d) V` for each head. The heads lie side by side in each row, and the batches
    /// view them there, so nothing is transposed or copied.
    fn attention(&mut self, queue: &Queue, qkv: &Tensor) -> Result<Tensor> {
        let (Shape { tokens, heads, head_width }, width) = (self.shape, self.shape.width());
        let head = Layout::row_major(tokens, head_width);
        let square = Layout::row_major(tokens, tokens);
        let part = |index: usize| {
            BatchRef::strided(qkv.slice(index * width..), head.padded(3 * width), heads, head_width)
        };
        let (q, k, v) = (part(0)?, part(1)?, part(2)?);

        let mut scores = queue.alloc::<f32>(heads * tokens * tokens)?;
        let scale = (head_width as f32).sqrt().recip();
        let product = BatchMut::new(&mut scores, square, heads)?;
        self.blas.gemm_strided_batched(queue, scale, q, k.t(), 0.0, product)?;

        let mut weights = queue.alloc(scores.len())?;
        let rows = Grid::new([tokens as u32, heads as u32, 1], TEAM);
        // SAFETY: both buffers have a row of `tokens` values for each block of TEAM threads.
        unsafe {
            self.kernels.causal_softmax.launch(queue, rows, (&scores, &mut weights, tokens))?
        };

        let mut attended = queue.alloc(tokens * width)?;
        let weights = BatchRef::new(&weights, square, heads)?;
        let product = BatchMut::strided(&mut attended, head.padded(width), heads, head_width)?;
        self.blas.gemm_strided_batched(queue, 1.0, weights, v, 0.0, product)?;
        Ok(attended)
    }

    fn layer_norm(&self, queue: &Queue, x: &Tensor, gain: &Tensor) -> Result<Tensor> {
        let (width, mut normed) = (gain.len(), queue.alloc(x.len())?);
        let rows = Grid::new([(x.len() / width) as u32, 1, 1], TEAM);
        // SAFETY: `x` and `normed` have a row as long as `gain` for each block of TEAM threads.
        unsafe { self.kernels.layer_norm.launch(queue, rows, (x, gain, &mut normed, width))? };
        Ok(normed)
    }

    fn gelu(&self, queue: &Queue, x: &mut Tensor) -> Result<()> {
        let len = x.len();
        // SAFETY: thread i < len touches only x[i].
        unsafe { self.kernels.gelu.launch(queue, Grid::linear(len, 256), (x, len)) }
    }
}

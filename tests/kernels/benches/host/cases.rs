//! The workloads, each with its plain threaded loop.

use hip::{DeviceBuffer, Grid, Stream};
use kernel_tests::{algorithms, algorithms_on_fibers};
use rayon::prelude::*;

/// A kernel's argument, for OpenCL.
#[derive(Clone, Copy)]
pub enum Argument {
    Input,
    Output,
    Float(f32),
    Int(usize),
    Size(usize),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Class {
    Empty,
    NoBarrier,
    /// With the most times PoCL's time that it may take.
    Barrier(f64),
    /// Built with `loops(false)`, to show what a kernel costs when it cannot be recast.
    Fibers,
}

type Launch =
    Box<dyn Fn(&Stream, Grid, &DeviceBuffer<f32>, &mut DeviceBuffer<f32>) -> hip::Result<()>>;
type Loop = fn(n: usize, input: &[f32], output: &mut [f32]);

pub struct Case {
    pub label: String,
    pub kernel: &'static str,
    pub class: Class,
    pub n: usize,
    pub extent: [usize; 3],
    pub block: [u32; 3],
    pub input_len: usize,
    pub output_len: usize,
    pub arguments: Vec<Argument>,
    pub launch: Launch,
    pub plain: Loop,
}

/// A launch of `$kernel`, with the names that its arguments use for the two buffers.
macro_rules! launch {
    ($kernel:expr, |$input:pat_param, $output:pat_param| $arguments:expr) => {{
        let kernel = $kernel.clone();
        Box::new(move |stream, grid, $input, $output| {
            // SAFETY: each case's buffers cover its grid.
            unsafe { kernel.launch(stream, grid, $arguments) }
        })
    }};
}

/// Elements for each task of a plain loop.
const CHUNK: usize = 8192;

pub fn all(device: hip::Device) -> hip::Result<Vec<Case>> {
    use Argument::{Float, Input, Int, Output, Size};
    let (kernels, on_fibers) = (algorithms::load(device)?, algorithms_on_fibers::load(device)?);
    let linear = |kernel: &'static str, n, arguments, launch: Launch, plain: Loop| Case {
        label: format!("{kernel} {n}"),
        kernel,
        class: Class::NoBarrier,
        n,
        extent: [n, 1, 1],
        block: [256, 1, 1],
        input_len: n,
        output_len: n,
        arguments,
        launch,
        plain,
    };
    let of_size = |case: Case, extent: [usize; 3], block| {
        let len = extent.iter().product();
        Case { extent, block, input_len: len, output_len: len, ..case }
    };

    let empty = linear("empty", 1, vec![], launch!(kernels.empty, |_, _| ()), |_, _, _| ());
    let mut cases = vec![Case { label: "empty".into(), class: Class::Empty, ..empty }];
    for n in [65_536, 1_000_003, 16 << 20] {
        let launch: Launch = launch!(kernels.saxpy, |x, y| (0.5, x, y, n as u32));
        cases.push(linear("saxpy", n, vec![Float(0.5), Input, Output, Int(n)], launch, saxpy));
    }
    for n in [100_000, 4 << 20] {
        let launch: Launch = launch!(kernels.saxpy_strided, |x, y| (0.5, x, y, n as i32));
        let case =
            linear("saxpy_strided", n, vec![Float(0.5), Input, Output, Int(n)], launch, saxpy);
        cases.push(Case { extent: [120 * 256, 1, 1], ..case });
    }
    for n in [10_000, 2 << 20] {
        cases.push(linear(
            "gelu",
            n,
            vec![Input, Output, Size(n)],
            launch!(kernels.gelu, |x, y| (x, y, n)),
            gelu,
        ));
    }
    for n in [30, 128] {
        let launch: Launch = launch!(kernels.stencil, |x, y| (x, y, n as i32));
        cases.push(of_size(
            linear("stencil", n, vec![Input, Output, Int(n)], launch, stencil),
            [n; 3],
            [32, 4, 2],
        ));
    }
    for n in [100, 700] {
        let launch: Launch = launch!(kernels.escape_time, |_, y| (y, n as i32));
        cases.push(of_size(
            linear("escape_time", n, vec![Output, Int(n)], launch, escape_time),
            [n, n, 1],
            [16, 16, 1],
        ));
    }

    let manners =
        [("", kernels.reduce, kernels.matmul), (", on fibers", on_fibers.reduce, on_fibers.matmul)];
    for (manner, reduce_kernel, matmul_kernel) in manners {
        let with_barriers = |case: Case, limit| Case {
            label: case.label + manner,
            class: if manner.is_empty() { Class::Barrier(limit) } else { Class::Fibers },
            ..case
        };
        for n in [50_000, 4 << 20] {
            let launch: Launch = launch!(reduce_kernel, |x, y| (x, y, n as u32));
            let case = linear("reduce", n, vec![Input, Output, Int(n)], launch, reduce);
            cases.push(with_barriers(Case { output_len: n.div_ceil(256), ..case }, 20.0));
        }
        for n in [96, 512] {
            let launch: Launch = launch!(matmul_kernel, |x, y| (x, x, y, n as i32));
            let case = linear("matmul", n, vec![Input, Input, Output, Int(n)], launch, matmul);
            cases.push(with_barriers(of_size(case, [n, n, 1], [16, 16, 1]), 2.0));
        }
    }
    Ok(cases)
}

fn elementwise(input: &[f32], output: &mut [f32], each: impl Fn(f32, &mut f32) + Sync) {
    let chunks = input.par_chunks(CHUNK).zip(output.par_chunks_mut(CHUNK));
    chunks.for_each(|(input, output)| input.iter().zip(output).for_each(|(&x, y)| each(x, y)));
}

fn saxpy(_: usize, input: &[f32], output: &mut [f32]) {
    elementwise(input, output, |x, y| *y += 0.5 * x);
}

fn gelu(_: usize, input: &[f32], output: &mut [f32]) {
    elementwise(input, output, |x, y| {
        *y = 0.5 * x * (1.0 + (0.797_884_6 * (x + 0.044715 * x * x * x)).tanh())
    });
}

fn stencil(n: usize, input: &[f32], output: &mut [f32]) {
    output.par_chunks_mut(n * n).enumerate().take(n - 1).skip(1).for_each(|(z, plane)| {
        for y in 1..n - 1 {
            let first = (z * n + y) * n + 1;
            let row = |start: usize| &input[start..start + n - 2];
            let [west, east, south, north] = [first - 1, first + 1, first - n, first + n].map(row);
            let [below, above, own] = [first - n * n, first + n * n, first].map(row);
            for (x, out) in plane[y * n + 1..][..n - 2].iter_mut().enumerate() {
                *out = west[x] + east[x] + south[x] + north[x] + below[x] + above[x] - 6.0 * own[x];
            }
        }
    });
}

fn escape_time(n: usize, _: &[f32], output: &mut [f32]) {
    output.par_chunks_mut(n).enumerate().for_each(|(y, row)| {
        for (x, out) in row.iter_mut().enumerate() {
            let (cr, ci) = (3.0 * x as f32 / n as f32 - 2.0, 3.0 * y as f32 / n as f32 - 1.5);
            let (mut zr, mut zi, mut steps) = (0.0f32, 0.0f32, 0);
            while steps < 64 && zr * zr + zi * zi < 4.0 {
                (zr, zi, steps) = (zr * zr - zi * zi + cr, 2.0 * zr * zi + ci, steps + 1);
            }
            *out = steps as f32;
        }
    });
}

fn reduce(_: usize, input: &[f32], output: &mut [f32]) {
    input.par_chunks(256).zip(output).with_min_len(CHUNK / 256).for_each(|(block, sum)| {
        let (whole, rest) = block.as_chunks::<16>();
        let lanes =
            whole.iter().fold([0.0; 16], |lanes, next| std::array::from_fn(|i| lanes[i] + next[i]));
        *sum = lanes.iter().chain(rest).sum();
    });
}

fn matmul(n: usize, input: &[f32], output: &mut [f32]) {
    output.par_chunks_mut(n).zip(input.par_chunks(n)).for_each(|(out, left)| {
        out.fill(0.0);
        for (factor, right) in left.iter().zip(input.chunks(n)) {
            out.iter_mut().zip(right).for_each(|(out, right)| *out += factor * right);
        }
    });
}

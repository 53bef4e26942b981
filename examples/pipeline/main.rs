//! A double-buffered pipeline with `.await`, on one thread.
//!
//! Two tasks take frames in turn, each with its own stream and buffers. While the device uploads,
//! filters and downloads the frame of one, the thread checks and refills that of the other.

use std::time::Instant;

use anyhow::{Result, ensure};
use clap::{Parser, value_parser};
use futures_lite::future::{block_on, try_zip};
use hip::{Device, Grid};

hip::include_kernels!(edges);

/// Finds the edges in a video of a moving line.
#[derive(Clone, Copy, Parser)]
struct Video {
    /// The number of frames
    #[arg(long, default_value_t = 500)]
    frames: usize,
    /// The pixels along each side of a frame
    #[arg(long, default_value_t = 1024, value_parser = value_parser!(i32).range(8..=16384))]
    side: i32,
}

fn main() -> Result<()> {
    let video = Video::parse();
    let device = Device::best();
    let kernels = edges::load(device)?;
    println!("On {device}");

    // Any executor will do.
    let start = Instant::now();
    let task = |first| filter(device, &kernels, video, (first..video.frames).step_by(2));
    let (even, odd) = block_on(try_zip(task(0), task(1)))?;
    let rate = (even + odd) as f64 / start.elapsed().as_secs_f64();
    println!("All {} frames are right, at {rate:.0} a second", even + odd);
    Ok(())
}

/// Sends these frames through the device, and counts them.
async fn filter(
    device: Device,
    kernels: &edges::Kernels,
    video: Video,
    frames: impl Iterator<Item = usize>,
) -> Result<usize> {
    let side = video.side as usize;
    let stream = device.stream()?;
    let mut staging = device.pinned::<u8>(side * side)?;
    let (mut image, mut edges) = (stream.alloc(side * side)?, stream.alloc(side * side)?);
    let grid = Grid::covering([side, side, 1], [64, 4, 1]);

    let mut count = 0;
    for frame in frames {
        let line = 2 + frame % (side - 4);
        draw(staging.write()?, side, line);

        // None of these three waits.
        stream.copy_from_pinned(&mut image, &staging)?;
        // SAFETY: both buffers hold side x side pixels, and each thread writes its own.
        unsafe {
            kernels.sobel.launch(&stream, grid, (&image, &mut edges, video.side, video.side))?
        };
        stream.copy_to_pinned(&mut staging, &edges)?;

        // Without this line, `read` would be as right, but would block the other task.
        stream.record()?.await?;
        ensure!(outlines(staging.read()?, side, line), "frame {frame} is wrong");
        count += 1;
    }
    Ok(count)
}

/// Draws a bright vertical line on black.
fn draw(image: &mut [u8], side: usize, line: usize) {
    image.fill(0);
    image.chunks_mut(side).for_each(|row| row[line] = 200);
}

/// Whether there is an edge on each side of that line, and nowhere else.
fn outlines(edges: &[u8], side: usize, line: usize) -> bool {
    let mut expected = vec![0; side];
    (expected[line - 1], expected[line + 1]) = (100, 100);
    edges[side..edges.len() - side].chunks(side).all(|row| row == expected)
}

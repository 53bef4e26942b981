//! A kernel from a file, on whichever device there is. `build.rs` compiles it.

hip::include_kernels!(kernels);

fn main() -> hip::Result<()> {
    let device = hip::Device::best();
    let stream = device.stream()?;
    let kernels = kernels::load(device)?;
    let x = stream.upload(&[1.0f32; 1000])?;
    let mut y = stream.zeros::<f32>(1000)?;
    let grid = hip::Grid::new([4, 1, 1], [256, 1, 1]); // blocks, threads per block
    // SAFETY: thread i < n touches only x[i] and y[i], and both hold n elements.
    unsafe { kernels.saxpy.launch(&stream, grid, (3.0, &x, &mut y, 1000))? };
    assert_eq!(stream.download(&y)?, [3.0; 1000]);
    Ok(())
}

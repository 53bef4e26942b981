//! A GEMM on any device, then a kernel compiled at run time if there is a GPU.

use rocblas::{Blas, MatMut, MatRef};

const SAXPY: &str = r#"
extern "C" __global__ void saxpy(float a, const float* x, float* y, unsigned n) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) y[i] += a * x[i];
}"#;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let device = hip::Device::best(); // the best usable AMD GPU, else the host; never fails
    let stream = device.stream()?;

    let a = stream.upload(&[1.0f32, 2.0, 3.0, 4.0, 5.0, 6.0])?;
    let mut c = stream.zeros::<f32>(4)?;
    let a = MatRef::row_major(&a, 2, 3)?; // also col_major
    let mut blas = Blas::new(device)?;
    blas.gemm(&stream, 1.0, a, a.t(), 0.0, MatMut::row_major(&mut c, 2, 2)?)?;
    assert_eq!(stream.download(&c)?, [14.0, 32.0, 32.0, 77.0]);

    match hip::Device::gpus() {
        Err(why) => println!("no GPU: {why}"), // the cause and its remedy; Ok is never empty
        Ok(gpus) => {
            let gpu = gpus[0];
            let stream = gpu.stream()?;
            let code = hip::Program::new(SAXPY).compile(gpu)?;
            let code = hip::CodeObject::parse(code.as_bytes())?; // as for a file from hipcc; needs no GPU
            // SAFETY: the source defines no code that runs at load.
            let module = unsafe { hip::Module::load(gpu, &code)? };
            let saxpy = module.kernel::<(f32, hip::In<f32>, hip::InOut<f32>, u32)>("saxpy")?;
            let x = stream.upload(&[1.0f32; 1000])?;
            let mut y = stream.zeros::<f32>(1000)?;
            // SAFETY: thread i < n touches only x[i] and y[i], and both hold n elements.
            unsafe {
                saxpy.launch(&stream, hip::Grid::linear(1000, 256), (3.0, &x, &mut y, 1000))?
            };
            drop(x); // fine while the kernel runs
            stream.synchronize()?;
            assert_eq!(stream.download(&y)?, [3.0; 1000]);
        }
    }
    Ok(())
}

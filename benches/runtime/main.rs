//! Times every kind of operation beside its reference, interleaved. Arguments select rows by name.

mod gpu;
mod host;
mod raw;
mod timing;

use hip::Device;

/// The sizes of copies. An argument selects them by size, as in `"4 KiB"`.
fn sizes() -> impl Iterator<Item = usize> {
    [4, 4 << 10, 1 << 20, 23 << 20, 256 << 20]
        .into_iter()
        .filter(|&bytes| timing::wanted(&size_name(bytes)))
}

fn size_name(bytes: usize) -> String {
    let unit = bytes.ilog2() / 10;
    format!("{} {}", bytes >> (10 * unit), ["B", "KiB", "MiB"][unit as usize])
}

fn batch_for(bytes: usize) -> u32 {
    ((1 << 20) / bytes).clamp(1, 50) as u32
}

fn main() {
    match Device::gpus() {
        Ok(gpus) => {
            println!("{}, of {} GPUs", gpus[0], gpus.len());
            gpu::run(gpus[0]);
        }
        Err(why) => println!("no GPU rows: {why}"),
    }
    println!("{}", Device::host());
    host::run();
}

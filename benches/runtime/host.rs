//! The host device, beside the same work on plain vectors.

use std::hint::black_box;

use hip::Device;

use crate::timing::{each, row};
use crate::{size_name, sizes};

pub fn run() {
    let stream = Device::host().stream().unwrap();
    for bytes in sizes() {
        let count = crate::batch_for(bytes);
        let [mut buffer, mut other] = [(); 2].map(|()| stream.zeros::<u8>(bytes).unwrap());
        let (mut slice, source, mut plain) = (vec![1u8; bytes], vec![2u8; bytes], vec![3u8; bytes]);
        let mut compare = |what: &str,
                           ours: &mut dyn FnMut() -> hip::Result<()>,
                           reference: &dyn Fn(&mut [u8])| {
            row(
                &format!("host {what}, {}", size_name(bytes)),
                1.25,
                &mut [
                    ("hip", &mut || {
                        each(count, || ours().and_then(|()| stream.synchronize()).unwrap())
                    }),
                    ("plain Rust", &mut || each(count, || reference(black_box(&mut plain)))),
                ],
            );
        };
        let copy = |plain: &mut [u8]| plain.copy_from_slice(&source);
        compare("slice to device", &mut || stream.copy_from_host(&mut buffer, &source), &copy);
        compare("device to slice", &mut || stream.copy_to_host(&mut slice, &buffer), &copy);
        compare("device to device", &mut || stream.copy(&mut other, &buffer), &copy);
        compare("fill", &mut || stream.fill(&mut buffer, 7), &|plain| plain.fill(7));
        let to_vec = |_: &mut [u8]| drop(black_box(source.clone()));
        compare("upload", &mut || stream.upload(&source).map(drop), &to_vec);
        compare("download", &mut || stream.download(&buffer).map(drop), &to_vec);
    }
}

//! Copies and fills, from 4 B to 256 MiB.

use hip::Pitch;
use hip::sys::hipMemcpyKind;

use super::{Ours, Saxpy, pair, submitting, then};
use crate::raw::raw;
use crate::timing::{each, row};
use crate::{size_name, sizes};

pub fn run(saxpy: &Saxpy) {
    let (gpu, (Ours { stream, .. }, theirs)) = (saxpy.device(), pair(saxpy));
    for bytes in sizes() {
        let name = |what| format!("{what}, {}", size_name(bytes));
        let count = crate::batch_for(bytes);
        let (mut buffer, mut other) =
            (stream.alloc::<u8>(bytes).unwrap(), stream.alloc::<u8>(bytes).unwrap());
        let (mut pinned, mut host) = (gpu.pinned::<u8>(bytes).unwrap(), vec![1u8; bytes]);
        let [at, other_at, pinned_at, host_at] =
            [buffer.ptr().get(), other.ptr().get(), pinned.ptr().get(), host.as_mut_ptr()];
        let compare = |what, target, ours: &mut dyn FnMut() -> hip::Result<()>, raw: &dyn Fn()| {
            row(
                &name(what),
                target,
                &mut [
                    ("hip", &mut || each(count, || ours().unwrap())),
                    ("raw", &mut || each(count, || (raw(), theirs.synchronize()).0)),
                ],
            );
        };
        let wait = |()| stream.synchronize();
        let copy = |dst, src: *mut u8| theirs.copy(dst, src, bytes);
        compare(
            "slice to device",
            1.15,
            &mut || stream.copy_from_host(&mut buffer, &host),
            &|| copy(at, host_at),
        );
        compare("device to slice", 1.15, &mut || stream.copy_to_host(&mut host, &buffer), &|| {
            copy(host_at, at)
        });
        compare(
            "pinned to device",
            1.10,
            &mut || stream.copy_from_pinned(&mut buffer, &pinned).and_then(wait),
            &|| copy(at, pinned_at),
        );
        compare(
            "device to pinned",
            1.10,
            &mut || stream.copy_to_pinned(&mut pinned, &buffer).and_then(wait),
            &|| copy(pinned_at, at),
        );
        if bytes > 1 << 20 {
            continue;
        }
        compare(
            "device to device",
            1.25,
            &mut || stream.copy(&mut other, &buffer).and_then(wait),
            &|| copy(other_at, at),
        );
        compare("fill", 1.25, &mut || stream.fill(&mut buffer, 7).and_then(wait), &|| {
            raw!(hipMemsetAsync(at.cast(), 7, bytes, theirs.stream))
        });
        let (pitch, rows, kind) =
            (bytes.min(1024), bytes.div_ceil(1024), hipMemcpyKind::hipMemcpyDefault);
        compare(
            "pitched copy",
            1.25,
            &mut || {
                stream
                    .copy_pitched(
                        &mut other,
                        Pitch::rows(pitch),
                        &buffer,
                        Pitch::rows(pitch),
                        [pitch / 2, rows, 1],
                    )
                    .and_then(wait)
            },
            &|| {
                raw!(hipMemcpy2DAsync(
                    other_at.cast(),
                    pitch,
                    at.cast(),
                    pitch,
                    pitch / 2,
                    rows,
                    kind,
                    theirs.stream
                ))
            },
        );
        if bytes == 4096 {
            row(
                &name("pinned to device, submission only"),
                1.10,
                &mut [
                    ("hip", &mut || {
                        then(
                            submitting(|| stream.copy_from_pinned(&mut buffer, &pinned).unwrap()),
                            stream.synchronize(),
                        )
                    }),
                    ("raw", &mut || theirs.after(submitting(|| copy(at, pinned_at)))),
                ],
            );
        }
    }
}

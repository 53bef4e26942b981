//! Buffers, views, copies and fills.

use std::fmt::Debug;

use hip::ErrorKind::{InvalidArgument, Unsupported};
use hip::{Pitch, Pod, Result, Stream};

use crate::gate::Gate;
use crate::{assert_refused, on_every_device, on_every_gpu};

#[test]
fn round_trips_of_every_size() {
    on_every_device(|device| {
        let stream = device.stream()?;
        for len in [0, 1, 3, 1000, (3 << 19) + 5] {
            let data: Vec<u8> = (0..len).map(|i| (i % 251) as u8).collect();
            let (first, mut second) = (stream.upload(&data)?, stream.alloc(len)?);
            stream.copy(&mut second, &first)?;
            assert!(stream.download(&second)? == data, "{len} bytes");
        }
        Ok(())
    });
}

#[test]
fn zeros_are_zero_when_a_block_is_reused() {
    on_every_device(|device| {
        let stream = device.stream()?;
        drop(stream.upload(&[u64::MAX; 100])?);
        assert_eq!(stream.download(&stream.zeros::<u64>(100)?)?, [0; 100]);
        Ok(())
    });
}

fn check_fill<T: Pod + Send + PartialEq + Debug>(stream: &Stream, value: T) -> Result<()> {
    for (start, len) in [(0, 1), (1, 2), (3, 37), (5, 0)] {
        let mut buffer = stream.zeros::<T>(50)?;
        stream.fill(buffer.slice_mut(start..start + len), value)?;
        let mut expected = [T::zeroed(); 50];
        expected[start..start + len].fill(value);
        assert_eq!(stream.download(&buffer)?, expected);
    }
    Ok(())
}

#[test]
fn fills_of_any_element_size_stay_in_range() {
    on_every_device(|device| {
        let stream = device.stream()?;
        check_fill(&stream, 0xabu8)?;
        check_fill(&stream, 0x1234u16)?;
        check_fill(&stream, -1.5f32)?;
        check_fill(&stream, std::f64::consts::PI)?;
        check_fill(&stream, [1u8, 2, 3])?;
        check_fill(&stream, [7u32, 7, 7])?;
        check_fill(&stream, [1u16, 2, 3])?;

        let mut bytes = stream.zeros::<u8>(10)?;
        stream.fill(bytes.slice_mut(1..9).cast::<[u8; 4]>()?, [1, 2, 3, 4])?;
        assert_eq!(stream.download(&bytes)?, [0, 1, 2, 3, 4, 1, 2, 3, 4, 0]);
        Ok(())
    });
}

#[test]
fn zero_sized_elements_take_no_memory() {
    on_every_device(|device| {
        let stream = device.stream()?;
        let mut nothings = stream.zeros::<()>(usize::MAX)?;
        stream.fill(&mut nothings, ())?;
        assert_eq!(stream.download(nothings.slice(..5))?.len(), 5);
        assert_eq!(device.cache_stats().live_bytes, 0);
        Ok(())
    });
}

#[test]
fn wrong_sizes_are_refused() {
    on_every_device(|device| {
        let stream = device.stream()?;
        let (mut three, four) = (stream.zeros::<u32>(3)?, stream.zeros::<u32>(4)?);
        assert_refused(stream.copy(&mut three, &four), InvalidArgument, "4 elements into 3");
        assert_refused(
            stream.copy_from_host(&mut three, &[1]),
            InvalidArgument,
            "1 elements into 3",
        );
        assert_refused(
            stream.copy_to_host(&mut [0; 3], &four),
            InvalidArgument,
            "4 elements into 3",
        );
        assert_refused(stream.alloc::<u32>(usize::MAX / 2), InvalidArgument, "overflow");
        assert_refused(device.pinned::<u32>(usize::MAX / 4), InvalidArgument, "overflow");
        assert_refused(three.view().cast::<u64>(), InvalidArgument, "12 bytes");
        assert_refused(four.slice(1..3).cast::<u64>(), InvalidArgument, "aligned");
        Ok(())
    });
}

#[test]
#[should_panic(expected = "2..5 is out of bounds for 4 elements")]
fn slicing_out_of_range_panics() {
    let _turn = crate::turn();
    let _ = hip::Device::host().stream().unwrap().zeros::<u8>(4).unwrap().slice(2..=4);
}

#[test]
fn pitched_copies_move_exactly_their_box() {
    on_every_device(|device| {
        let stream = device.stream()?;
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..40 {
            let extent = [random.usize(..5), random.usize(1..5), random.usize(1..5)];
            let [(to, start), (from, corner)] = [(); 2].map(|()| {
                let row = extent[0] + random.usize(..2) * 3;
                (Pitch { row, plane: row * extent[1] + random.usize(..2) * 5 }, random.usize(..4))
            });
            let source: Vec<u16> = (1..=200).collect();
            let mut expected = vec![0; 200];
            for (z, y) in (0..extent[2]).flat_map(|z| (0..extent[1]).map(move |y| (z, y))) {
                let row = &source[corner + z * from.plane + y * from.row..][..extent[0]];
                expected[start + z * to.plane + y * to.row..][..extent[0]].copy_from_slice(row);
            }

            let src = stream.upload(&source)?;
            let (mut copied, mut replayed, mut uploaded) =
                (stream.zeros(200)?, stream.zeros(200)?, stream.zeros(200)?);
            let mut downloaded = vec![0; 200];
            stream.copy_pitched(
                copied.slice_mut(start..),
                to,
                src.slice(corner..),
                from,
                extent,
            )?;
            let graph = device.graph(|recorder| {
                recorder.copy_pitched(
                    replayed.slice_mut(start..),
                    to,
                    src.slice(corner..),
                    from,
                    extent,
                )
            })?;
            graph.launch(&stream)?;
            stream.copy_pitched_from_host(
                uploaded.slice_mut(start..),
                to,
                &source[corner..],
                from,
                extent,
            )?;
            stream.copy_pitched_to_host(
                &mut downloaded[start..],
                to,
                src.slice(corner..),
                from,
                extent,
            )?;
            assert_eq!(downloaded, expected, "{extent:?} from {from:?} to {to:?}");
            for result in [copied, replayed, uploaded] {
                assert_eq!(
                    stream.download(&result)?,
                    expected,
                    "{extent:?} from {from:?} to {to:?}"
                );
            }
        }
        Ok(())
    });
}

#[test]
fn pitched_copies_that_do_not_fit_are_refused() {
    on_every_device(|device| {
        let stream = device.stream()?;
        let (mut dst, src) = (stream.zeros::<u8>(16)?, stream.zeros::<u8>(16)?);
        let mut copy = |to, from, extent| stream.copy_pitched(&mut dst, to, &src, from, extent);
        let tight = Pitch::planes(4, 2);
        assert_refused(
            copy(Pitch::rows(3), tight, [4, 2, 1]),
            InvalidArgument,
            "destination's row pitch",
        );
        assert_refused(
            copy(tight, Pitch::rows(4), [4, 2, 2]),
            InvalidArgument,
            "source's plane pitch",
        );
        assert_refused(copy(tight, tight, [4, 2, 3]), InvalidArgument, "cannot hold");
        assert_refused(copy(tight, tight, [17, 1, 1]), InvalidArgument, "cannot hold");
        assert_refused(
            copy(Pitch::rows(usize::MAX), tight, [4, 3, 1]),
            InvalidArgument,
            "cannot hold",
        );
        copy(Pitch::rows(usize::MAX), tight, [16, 1, 1])
    });
}

#[test]
fn pinned_copies_return_at_once_and_host_access_waits() {
    on_every_device(|device| {
        let stream = device.stream()?;
        let (mut pinned, mut buffer) = (device.pinned::<u32>(4)?, stream.zeros::<u32>(2)?);
        pinned.write()?.copy_from_slice(&[1, 2, 3, 4]);

        let gate = Gate::on(&stream);
        stream.copy_from_pinned(&mut buffer, pinned.slice(2..))?;
        assert_eq!(pinned.read()?, [1, 2, 3, 4], "reading need not wait for an upload");
        gate.open_during(|| pinned.write().map(|values| values.fill(9)))?;

        let gate = Gate::on(&stream);
        stream.copy_to_pinned(pinned.slice_mut(..2), &buffer)?;
        assert_eq!(gate.open_during(|| pinned.read())?, [3, 4, 9, 9]);
        Ok(())
    });
}

#[test]
fn a_slice_copy_is_finished_even_if_the_slice_is_pinned() {
    on_every_device(|device| {
        let stream = device.stream()?;
        let (mut pinned, mut buffer) = (device.pinned::<u32>(4)?, stream.zeros::<u32>(4)?);
        let slice = pinned.write()?;
        slice.fill(1);
        Gate::on(&stream)
            .open_during(|| stream.copy_from_host(&mut buffer, slice).map(|()| slice.fill(2)))?;
        assert_eq!(stream.download(&buffer)?, [1; 4]);
        Ok(())
    });
}

#[test]
fn managed_memory_waits_for_its_work_and_stays_out_of_graphs() {
    on_every_device(|device| {
        let stream = device.stream()?;
        let (mut managed, mut copy) = (device.managed::<u32>(4)?, stream.zeros::<u32>(4)?);
        managed.write()?.fill(5);
        let gate = Gate::on(&stream);
        stream.copy(&mut copy, &managed)?;
        stream.fill(managed.view_mut().slice(1..), 6)?;
        assert_eq!(gate.open_during(|| managed.read())?, [5, 6, 6, 6]);
        assert_eq!(stream.download(&copy)?, [5; 4]);
        assert_refused(
            device.graph(|recorder| recorder.fill(&mut managed, 0)),
            Unsupported,
            "managed",
        );
        Ok(())
    });
}

#[test]
fn pitched_copies_find_their_corner_in_pinned_and_managed_memory() {
    on_every_device(|device| {
        let stream = device.stream()?;
        let (tight, wide, extent) = (Pitch::rows(2), Pitch::rows(4), [2, 2, 1]);
        let mut corner = stream.zeros::<u32>(4)?;
        let numbers = Vec::from_iter(0..16);
        let written = [0, 1, 2, 5, 6, 5, 6, 9, 10, 9, 10, 11, 12, 13, 14, 15];

        let mut pinned = device.pinned::<u32>(16)?;
        let slice = pinned.write()?;
        slice.copy_from_slice(&numbers);
        stream.copy_pitched_from_host(&mut corner, tight, &slice[5..], wide, extent)?;
        assert_eq!(stream.download(&corner)?, [5, 6, 9, 10]);
        stream.copy_pitched_to_host(&mut slice[3..], wide, &corner, tight, extent)?;
        assert_eq!(slice, written);

        let mut managed = device.managed::<u32>(16)?;
        managed.write()?.copy_from_slice(&numbers);
        stream.fill(&mut corner, 0)?;
        stream.copy_pitched(&mut corner, tight, managed.view().slice(5..), wide, extent)?;
        stream.copy_pitched(managed.view_mut().slice(3..), wide, &corner, tight, extent)?;
        assert_eq!(managed.read()?, written);
        let mut host = [0; 4];
        stream.copy_pitched_to_host(&mut host, tight, managed.view().slice(6..), wide, extent)?;
        assert_eq!(host, [6, 9, 10, 11]);
        Ok(())
    });
}

#[test]
fn a_pitched_copy_may_end_at_the_last_byte_or_take_steps_of_gigabytes() {
    on_every_gpu(|gpu| {
        let stream = gpu.stream()?;
        for pitch in [254, 1 << 31] {
            let (tight, wide, extent) = (Pitch::rows(2), Pitch::rows(pitch), [2, 2, 1]);
            let (mut spread, mut back) = (stream.alloc::<u8>(pitch + 2)?, stream.zeros(4)?);
            let source = stream.upload(&[1, 2, 3, 4])?;
            stream.copy_pitched(&mut spread, wide, &source, tight, extent)?;
            assert_eq!(stream.download(spread.slice(pitch..))?, [3, 4]);
            gpu.graph(|recorder| recorder.copy_pitched(&mut back, tight, &spread, wide, extent))?
                .launch(&stream)?;
            assert_eq!(stream.download(&back)?, [1, 2, 3, 4]);
        }
        Ok(())
    });
}

#[test]
fn pitched_copies_of_a_slice_may_cross_a_page() {
    on_every_device(|device| {
        let stream = device.stream()?;
        let (tight, wide, extent) = (Pitch::rows(2), Pitch::rows(3), [2, 2, 1]);
        let (mut host, mut corner) = (Vec::from_iter(0..8192u16), stream.alloc::<u16>(4)?);
        let page = host.as_ptr().align_offset(4096) + 2048;
        for at in (page - 8..=page).chain((page - 8..page).rev()) {
            stream.copy_pitched_from_host(&mut corner, tight, &host[at..], wide, extent)?;
            assert_eq!(stream.download(&corner)?, [0, 1, 3, 4].map(|step| (at + step) as u16));
            stream.copy_pitched_to_host(&mut host[at..], wide, &corner, tight, extent)?;
        }
        assert!(host.into_iter().eq(0..8192));
        Ok(())
    });
}

//! The block cache, and running out of memory.

use hip::ErrorKind::OutOfMemory;

use crate::gate::Gate;
use crate::{assert_refused, on_every_device};

#[test]
fn a_dropped_block_is_reused_and_counted() {
    on_every_device(|device| {
        let stream = device.stream()?;
        device.trim();
        let before = device.cache_stats();
        let address = stream.alloc::<u8>(4000)?.ptr().get();
        assert_eq!(device.cache_stats().cached_bytes, 4096);

        let again = stream.alloc::<u8>(4096)?;
        let stats = device.cache_stats();
        assert_eq!(again.ptr().get(), address);
        assert_eq!((stats.cached_bytes, stats.live_bytes), (0, 4096));
        assert_eq!((stats.hits - before.hits, stats.misses - before.misses), (1, 1));
        drop(again);
        device.trim();
        assert_eq!(device.cache_stats().cached_bytes, 0);
        Ok(())
    });
}

#[test]
fn the_bound_holds_and_dropping_never_blocks() {
    on_every_device(|device| {
        let (stream, limit) = (device.stream()?, device.cache_stats().limit_bytes);
        device.set_cache_limit(8192);
        let mut result = stream.zeros::<u8>(4096)?;
        let sources =
            (1..=5).map(|value| stream.upload(&[value; 4096])).collect::<hip::Result<Vec<_>>>()?;
        let gate = Gate::on(&stream);
        for source in sources.into_iter().rev() {
            stream.copy(&mut result, &source)?;
        }
        assert_eq!(device.cache_stats().cached_bytes, 8192);
        device.set_cache_limit(0);
        assert_eq!(device.cache_stats().cached_bytes, 0);
        assert!(gate.open_during(|| stream.download(&result))? == [1; 4096]);
        device.set_cache_limit(limit);
        Ok(())
    });
}

#[test]
fn out_of_memory_empties_the_cache_and_is_survived() {
    on_every_device(|device| {
        let stream = device.stream()?;
        drop(stream.zeros::<u8>(4096)?);
        assert_refused(
            stream.alloc::<u8>(1 << 50),
            OutOfMemory,
            "cannot allocate 1125899906842624 bytes",
        );
        assert_eq!(device.cache_stats().cached_bytes, 0);
        assert_eq!(stream.download(&stream.zeros::<u8>(3)?)?, [0; 3]);

        let memory = device.memory_info()?;
        assert!(0 < memory.free && memory.free <= memory.total, "{memory:?}");
        Ok(())
    });
}

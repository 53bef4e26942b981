//! Explicit events, timing and `.await`.

use std::thread;
use std::time::Duration;

use tokio::runtime::{Builder, Runtime};
use tokio::time::timeout;

use crate::gate::Gate;
use crate::on_every_device;

fn executor() -> Runtime {
    Builder::new_current_thread().enable_time().build().unwrap()
}

#[test]
fn a_stream_waits_for_an_event() {
    on_every_device(|device| {
        let (first, second) = (device.stream()?, device.stream()?);
        let gate = Gate::on(&first);
        let held = first.record()?;
        second.wait(&held)?;
        let behind = second.record()?;
        assert!(!held.is_complete()? && !behind.is_complete()?);
        gate.open_during(|| behind.synchronize())?;
        assert!(held.is_complete()?);
        Ok(())
    });
}

#[test]
fn an_event_does_not_wait_for_later_work_and_outlives_its_stream() {
    on_every_device(|device| {
        let stream = device.stream()?;
        let start = stream.record()?;
        let gate = Gate::on(&stream);
        start.synchronize()?;
        let end = stream.record()?;
        drop(stream);
        gate.open_during(|| device.trim());
        assert!(
            end.elapsed_since(&start)? >= Duration::from_millis(15),
            "the gate was shut for 20"
        );
        assert_eq!(start.elapsed_since(&end)?, Duration::ZERO);
        Ok(())
    });
}

#[test]
fn awaiting_leaves_the_executor_free() {
    on_every_device(|device| {
        let (held, free) = (device.stream()?, device.stream()?);
        let gate = Gate::on(&held);
        let (late, early) = (held.record()?, free.record()?);
        executor().block_on(async {
            let waiting = tokio::spawn(late.into_future());
            tokio::task::yield_now().await;
            early.await?;
            assert!(!waiting.is_finished());
            drop(gate);
            waiting.await.unwrap()
        })
    });
}

#[test]
fn a_cancelled_await_loses_no_work() {
    on_every_device(|device| {
        let stream = device.stream()?;
        let (mut pinned, buffer) = (device.pinned::<u32>(4)?, stream.upload(&[3u32; 4])?);
        let gate = Gate::on(&stream);
        stream.copy_to_pinned(&mut pinned, &buffer)?;
        let event = stream.record()?;
        executor().block_on(async {
            assert!(timeout(Duration::from_millis(5), &event).await.is_err());
            drop((buffer, gate));
            event.await
        })?;
        assert_eq!(pinned.read()?, [3; 4]);
        Ok(())
    });
}

#[cfg(unix)]
#[test]
fn a_long_wait_sleeps() {
    fn thread_time() -> Duration {
        let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
        // SAFETY: the call writes one `timespec`.
        unsafe { libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &mut time) };
        Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
    }

    on_every_device(|device| {
        const SHUT: Duration = Duration::from_millis(200);
        let stream = device.stream()?;
        let buffer = stream.zeros::<u8>(4)?;
        for download in [false, true] {
            let gate = Gate::on(&stream);
            let opener = std::thread::spawn(move || {
                std::thread::sleep(SHUT);
                drop(gate);
            });
            let before = thread_time();
            if download { stream.download(&buffer).map(drop) } else { stream.synchronize() }?;
            assert!(thread_time() - before < SHUT / 4, "the wait spun");
            opener.join().unwrap();
        }
        Ok(())
    });
}

#[test]
fn two_threads_may_time_the_same_events_in_opposite_orders() {
    on_every_device(|device| {
        let stream = device.stream()?;
        let (early, late) = (&stream.record()?, &stream.record()?);
        let span = late.elapsed_since(early)?;
        thread::scope(|scope| {
            for (end, start, expected) in [(late, early, span), (early, late, Duration::ZERO)] {
                let check = move |_| assert_eq!(end.elapsed_since(start).unwrap(), expected);
                scope.spawn(move || (0..20_000).for_each(check));
            }
        });
        Ok(())
    });
}

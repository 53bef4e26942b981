//! Streams kept for reuse. Making one is slow, and before ROCm 7 destroying one leaks a signal.

use crate::Priority;
use crate::backend::Handle;

/// Each stream holds a megabyte or so, so any beyond these are destroyed after all.
const MAX_STREAMS: usize = 32;

/// The first streams made, oldest first. The runtime gives a new stream its least used hardware
/// queue, so reusing the oldest keeps the streams in use on different queues.
#[derive(Default)]
pub(super) struct StreamPool(Vec<(Priority, Place)>);

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Idle(Handle),
    InUse(Handle),
    /// A new stream inherits the queue of the one that was here; a later one would share a queue.
    Vacant,
}

impl StreamPool {
    /// `None` asks for a new stream.
    pub(super) fn take(&mut self, priority: Priority) -> Option<Handle> {
        let place = self.places(priority).find(|place| !matches!(place, Place::InUse(_)))?;
        let Place::Idle(stream) = *place else { return None };
        *place = Place::InUse(stream);
        Some(stream)
    }

    /// Notes a new stream, which is in use.
    pub(super) fn add(&mut self, stream: Handle, priority: Priority) {
        let vacant = self.places(priority).find(|place| **place == Place::Vacant);
        if let Some(place) = vacant {
            *place = Place::InUse(stream);
        } else if self.0.len() < MAX_STREAMS {
            self.0.push((priority, Place::InUse(stream)));
        }
    }

    /// Leaves a stream that is in use to be destroyed.
    pub(super) fn remove(&mut self, stream: Handle) {
        self.replace(stream, Place::Vacant);
    }

    /// Takes back a drained stream, and returns whether it is one to keep.
    pub(super) fn give_back(&mut self, stream: Handle) -> bool {
        self.replace(stream, Place::Idle(stream))
    }

    fn places(&mut self, wanted: Priority) -> impl Iterator<Item = &mut Place> {
        self.0.iter_mut().filter(move |(priority, _)| *priority == wanted).map(|(_, place)| place)
    }

    fn replace(&mut self, in_use: Handle, new: Place) -> bool {
        let found = self.0.iter_mut().find(|(_, place)| *place == Place::InUse(in_use));
        found.map(|(_, place)| *place = new).is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_oldest_places_are_used_first_even_after_a_removal() {
        let [a, b, c, new] = [1, 2, 3, 4].map(|at| Handle(std::ptr::without_provenance_mut(at)));
        let (mut pool, normal) = (StreamPool::default(), Priority::Normal);
        [a, b, c].into_iter().for_each(|stream| pool.add(stream, normal));
        pool.remove(b);
        assert_eq!([c, b, a].map(|stream| pool.give_back(stream)), [true, false, true]);

        assert!(pool.take(Priority::High).is_none());
        assert!([pool.take(normal), pool.take(normal)] == [Some(a), None]);
        pool.add(new, normal);
        pool.give_back(new);
        assert!([pool.take(normal), pool.take(normal)] == [Some(new), Some(c)]);
    }
}

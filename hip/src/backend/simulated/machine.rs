//! Streams that run in any legal order, and the vector clocks that say what is ordered.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::ops::Range;
use std::sync::Arc;

/// For each stream, how many of its operations come before some point.
#[derive(Clone, Default)]
pub(super) struct Clock(HashMap<usize, usize>);

impl Clock {
    pub(super) fn join(&mut self, other: &Self) {
        for (&stream, &count) in &other.0 {
            let own = self.0.entry(stream).or_default();
            *own = count.max(*own);
        }
    }

    fn follows(&self, stream: usize, count: usize) -> bool {
        self.0.get(&stream).is_some_and(|&own| own >= count)
    }
}

/// Some addresses, or an object's number, and whether they are written.
pub(super) type Touch = (Range<usize>, bool);

#[derive(Clone)]
pub(super) struct Operation {
    pub(super) touches: Vec<Touch>,
    pub(super) run: Arc<dyn Fn() + Send + Sync>,
}

#[derive(Default)]
pub(super) struct Lane {
    pub(super) clock: Clock,
    queue: VecDeque<(Clock, Operation)>,
    executed: usize,
    pub(super) captured: Option<Vec<Operation>>,
}

struct Past {
    stream: usize,
    count: usize,
    touch: Touch,
}

#[derive(Default)]
pub(crate) struct Machine {
    pub(super) random: fastrand::Rng,
    pub(super) lanes: BTreeMap<usize, Lane>,
    pub(super) events: HashMap<usize, Clock>,
    pub(super) graphs: HashMap<usize, Vec<Operation>>,
    /// What the host has been told is finished.
    pub(super) observed: Clock,
    /// Everything allocated or created and not yet released, by its start.
    pub(super) live: BTreeMap<usize, usize>,
    history: Vec<Past>,
    /// Every call, by name.
    pub(crate) calls: Vec<&'static str>,
    /// Races, and uses of what has been released.
    pub(crate) violations: Vec<String>,
    /// The index in `calls` of one that is to fail.
    pub(crate) failing_call: Option<usize>,
    /// Queries make no progress, so work stays in flight until somebody waits.
    pub(crate) stalled: bool,
}

impl Machine {
    pub(crate) fn live_objects(&self) -> usize {
        self.live.len()
    }

    /// Whether the last operation of stream `later` waits for operation `count` of `earlier`.
    pub(crate) fn waits_for(&self, later: usize, earlier: usize, count: usize) -> bool {
        self.lanes[&later].clock.follows(earlier, count)
    }

    pub(super) fn lane(&mut self, stream: usize) -> &mut Lane {
        self.expect_live(stream);
        self.lanes.entry(stream).or_default()
    }

    pub(super) fn event(&mut self, event: usize) -> Clock {
        self.expect_live(event);
        self.events[&event].clone()
    }

    pub(super) fn expect_live(&mut self, address: usize) {
        if self.live.range(..=address).next_back().is_none_or(|(_, &end)| end <= address) {
            self.violations.push(format!("{address:#x} is used after its release"));
        }
    }

    pub(super) fn enqueue(&mut self, stream: usize, operation: Operation) {
        if let Some(captured) = &mut self.lane(stream).captured {
            return captured.push(operation);
        }
        let mut before = self.observed.clone();
        before.join(&self.lane(stream).clock);
        let lane = self.lane(stream);
        let count = lane.executed + lane.queue.len() + 1;
        lane.clock = before.clone();
        lane.clock.0.insert(stream, count);
        lane.queue.push_back((before.clone(), operation.clone()));
        for touch in &operation.touches {
            self.expect_ordered(touch, &before, "an operation");
        }
        self.history.extend(operation.touches.into_iter().map(|touch| Past {
            stream,
            count,
            touch,
        }));
    }

    fn expect_ordered(&mut self, (range, writes): &Touch, before: &Clock, what: &str) {
        self.history.retain(|past| !self.observed.follows(past.stream, past.count));
        for Past { stream, count, touch: (other, wrote) } in &self.history {
            let overlap = range.start < other.end && other.start < range.end;
            if overlap && (*writes || *wrote) && !before.follows(*stream, *count) {
                self.violations
                    .push(format!("{what} races with operation {count} of stream {stream}"));
            }
        }
    }

    pub(super) fn release(&mut self, start: usize) {
        self.expect_live(start);
        let end = self.live.remove(&start).unwrap_or(start);
        self.expect_ordered(&(start..end, true), &Clock::default(), "a release");
    }

    fn has_reached(&self, clock: &Clock) -> bool {
        clock.0.iter().all(|(stream, &count)| self.lanes[stream].executed >= count)
    }

    /// Runs one operation, chosen at random among those that may run.
    fn step(&mut self) {
        let ready =
            |lane: &Lane| lane.queue.front().is_some_and(|(after, _)| self.has_reached(after));
        let ready: Vec<_> =
            self.lanes.iter().filter(|(_, lane)| ready(lane)).map(|(&id, _)| id).collect();
        let lane = self.random.choice(ready).and_then(|id| self.lanes.get_mut(&id));
        if let Some(lane) = lane
            && let Some((_, operation)) = lane.queue.pop_front()
        {
            lane.executed += 1;
            (operation.run)();
        }
    }

    /// Makes a little progress, and tells the host whether `clock` has been reached.
    pub(super) fn query(&mut self, clock: &Clock) -> bool {
        if !self.stalled && self.random.bool() {
            self.step();
        }
        let reached = self.has_reached(clock);
        if reached {
            self.observed.join(clock);
        }
        reached
    }

    pub(super) fn wait(&mut self, clock: &Clock) {
        while !self.has_reached(clock) {
            self.step();
        }
        self.observed.join(clock);
    }

    /// Stops all pending work for good, as a device that has failed does.
    pub(super) fn halt(&mut self) {
        for (_, operation) in self.lanes.values_mut().flat_map(|lane| &mut lane.queue) {
            operation.run = Arc::new(|| ());
        }
    }
}

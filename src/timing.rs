//! Times several contenders in turns, so that a change in the machine's speed affects all alike.

use std::thread;
use std::time::{Duration, Instant};

use crate::Result;

/// The turns that each contender gets, and so the fewest samples.
const ROUNDS: u32 = 5;
/// Short calls are repeated until a sample is this long, far above any clock's resolution.
const SAMPLE: Duration = Duration::from_millis(1);
const MOST_CALLS: u32 = 10_000;
/// A pause before each turn, in which the last contender's threads stop spinning.
const REST: Duration = Duration::from_millis(3);

/// Makes this many calls, one after another, and gives their total time.
pub type Timer<'a> = Box<dyn FnMut(u32) -> Result<Duration> + 'a>;

/// The time of one call, in seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Timing {
    /// The median of the samples.
    pub median: f64,
    /// The first and third quartiles.
    pub quartiles: [f64; 2],
    /// The number of samples.
    pub samples: usize,
}

impl Timing {
    fn of(mut samples: Vec<f64>) -> Self {
        samples.sort_by(f64::total_cmp);
        let quantile = |fraction: f64| {
            let position = fraction * (samples.len() - 1) as f64;
            let [below, above] = [position.floor(), position.ceil()].map(|at| samples[at as usize]);
            below + (above - below) * position.fract()
        };
        Self {
            median: quantile(0.5),
            quartiles: [0.25, 0.75].map(quantile),
            samples: samples.len(),
        }
    }

    /// The interquartile range as a fraction of the median.
    pub fn spread(&self) -> f64 {
        (self.quartiles[1] - self.quartiles[0]) / self.median
    }
}

/// Samples each of `timers` for about `budget`. One that fails takes no more turns.
pub fn compare(timers: Vec<Timer<'_>>, budget: Duration) -> Vec<Result<Timing>> {
    let mut samplers: Vec<_> = timers.into_iter().map(Sampler::warmed_up).collect();
    for _ in 0..ROUNDS {
        for slot in &mut samplers {
            if let Ok(sampler) = slot
                && let Err(error) = sampler.take_turn(budget / ROUNDS)
            {
                *slot = Err(error);
            }
        }
    }
    samplers.into_iter().map(|sampler| Ok(Timing::of(sampler?.samples))).collect()
}

/// `seconds` to three digits, in a unit that suits it.
pub fn format_seconds(seconds: f64) -> String {
    let units = [(1.0, "s"), (1e-3, "ms"), (1e-6, "µs")];
    let (size, unit) = units.into_iter().find(|&(size, _)| seconds >= size).unwrap_or((1e-9, "ns"));
    format!("{} {unit}", three_digits(seconds / size))
}

/// `value` with at least three significant digits.
pub fn three_digits(value: f64) -> String {
    let decimals = (2.0 - value.log10().floor()).clamp(0.0, 9.0) as usize;
    format!("{value:.decimals$}")
}

struct Sampler<'a> {
    timer: Timer<'a>,
    calls: u32,
    samples: Vec<f64>,
}

impl<'a> Sampler<'a> {
    fn warmed_up(mut timer: Timer<'a>) -> Result<Self> {
        thread::sleep(REST);
        let mut calls = 1;
        // The lesser of two, because one slow call would leave every sample too short.
        while calls < MOST_CALLS && (timer(calls)? < SAMPLE || timer(calls)? < SAMPLE) {
            calls *= 2;
        }
        Ok(Self { timer, calls, samples: Vec::new() })
    }

    fn take_turn(&mut self, length: Duration) -> Result<()> {
        thread::sleep(REST);
        let start = Instant::now();
        let first = self.sample()?;
        let before = self.samples.len();
        while start.elapsed() < length {
            let sample = self.sample()?;
            self.samples.push(sample);
        }
        // The first sample wakes threads and fills caches. It counts only if it fills the turn.
        if self.samples.len() == before {
            self.samples.push(first);
        }
        Ok(())
    }

    fn sample(&mut self) -> Result<f64> {
        Ok((self.timer)(self.calls)?.as_secs_f64() / f64::from(self.calls))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quartiles_ignore_an_outlier() {
        let timing = Timing::of(vec![4.0, 1.0, 900.0, 2.0, 3.0]);
        assert_eq!(timing, Timing { median: 3.0, quartiles: [2.0, 4.0], samples: 5 });
        assert_eq!(Timing::of(vec![1.0, 2.0]).median, 1.5);
    }

    #[test]
    fn times_are_per_call_and_a_failure_stays_with_its_contender() {
        let steady: Timer = Box::new(|calls| Ok(Duration::from_micros(3) * calls));
        let failing: Timer = Box::new(|_| Err("lost".into()));
        let timings = compare(vec![failing, steady], Duration::ZERO);
        assert!(timings[0].is_err());
        assert_eq!(format_seconds(timings[1].as_ref().unwrap().median), "3.00 µs");
    }
}

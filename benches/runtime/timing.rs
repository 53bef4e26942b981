//! Interleaved timing, and the table.

use std::time::{Duration, Instant};

/// Runs one batch, and gives the time of one operation in it.
pub type Contender<'a> = (&'static str, &'a mut dyn FnMut() -> Duration);

const ROUNDS: std::ops::RangeInclusive<usize> = 7..=301;
const TIME_PER_ROW: Duration = Duration::from_millis(600);

/// The time of one call, over `count` of them.
pub fn each(count: u32, mut operation: impl FnMut()) -> Duration {
    let start = Instant::now();
    (0..count).for_each(|_| operation());
    start.elapsed() / count
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Whether the command line asks for this row.
pub fn wanted(name: &str) -> bool {
    let mut filters = std::env::args().skip(1).filter(|arg| !arg.starts_with('-')).peekable();
    filters.peek().is_none() || filters.any(|filter| name.contains(&filter))
}

/// Prints the first contender's time, and its ratio to each of the others.
///
/// `target` is the most that the ratio to the second may be.
pub fn row(name: &str, target: f64, contenders: &mut [Contender<'_>]) {
    if !wanted(name) {
        return;
    }
    let mut rounds: Vec<Vec<f64>> = Vec::new();
    let start = Instant::now();
    while rounds.len() < *ROUNDS.start()
        || rounds.len() < *ROUNDS.end() && start.elapsed() < TIME_PER_ROW
    {
        let mut times = vec![0.0; contenders.len()];
        for turn in 0..contenders.len() {
            let index = (turn + rounds.len()) % contenders.len();
            times[index] = contenders[index].1().as_secs_f64();
        }
        rounds.push(times);
    }
    let over =
        |pick: &dyn Fn(&[f64]) -> f64| median(rounds.iter().map(|times| pick(times)).collect());
    print!("{name:<44}{:>11.2?}", Duration::from_secs_f64(over(&|times| times[0])));
    for (index, (label, _)) in contenders.iter().enumerate().skip(1) {
        let ratio = over(&|times| times[0] / times[index]);
        print!("  {ratio:>6.3}x {label}");
        if index == 1 {
            print!(" (target {target}{})", if ratio > target { ", MISSED" } else { "" });
        }
    }
    println!();
}

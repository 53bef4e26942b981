//! Runs one problem on several contenders.

use std::time::Duration;

use hip::{Device, ErrorKind};
use rocblas::{bf16, f16};

use super::contender::{Contender, Trial};
use super::data::{Data, Input};
use super::problem::{Problem, Shape, Type};
use super::report::Outcome;
use crate::Error;
use crate::timing::{self, Timer};

/// One outcome for each contender. Each is sampled for about `budget`.
pub(super) fn measure(
    problem: Problem,
    contenders: Vec<&mut Contender<'_>>,
    budget: Duration,
) -> Vec<Outcome> {
    let measure = match problem.ty {
        Type::F32 => measure_as::<f32>,
        Type::F16 | Type::PureF16 => measure_as::<f16>,
        Type::Bf16 => measure_as::<bf16>,
        Type::I8 => measure_as::<i8>,
        Type::F64 => measure_as::<f64>,
    };
    measure(problem, contenders, budget)
}

fn measure_as<T: Input>(
    problem: Problem,
    contenders: Vec<&mut Contender<'_>>,
    budget: Duration,
) -> Vec<Outcome> {
    // Linux grants memory that it does not have, and ends the process that uses it.
    let on_host = contenders.iter().filter(|contender| contender.device().is_host()).count();
    let Shape { m, n, k } = problem.shape;
    let [m, n, k] = [m, n, k].map(|size| size as f64);
    let copy = (m + n) * k * size_of::<T>() as f64 + m * n * size_of::<T::Output>() as f64;
    let needed = copy * (on_host + 2) as f64;
    let present = Device::host().properties().total_memory as f64;
    if needed > present {
        let [needed, present] = [needed, present].map(|bytes| bytes / f64::from(1 << 30));
        let why = format!("needs {needed:.1} GiB of host memory, and there are {present:.1}");
        return vec![Outcome::Failed(why); contenders.len()];
    }

    let data = Data::<T>::new(problem);
    let mut trials: Vec<_> = contenders.into_iter().map(|each| Trial::start(each, &data)).collect();
    let timers =
        trials.iter_mut().flatten().map(|trial| Box::new(|calls| trial.time(calls)) as Timer);
    let mut timings = timing::compare(timers.collect(), budget).into_iter();
    let mut conclude = |trial: Trial<T>| {
        let warm = timings.next().expect("each trial that started is timed")?;
        trial.verify()?;
        Ok(Outcome::Verified { cold: trial.cold.as_secs_f64(), warm })
    };
    trials.into_iter().map(|trial| trial.and_then(&mut conclude).unwrap_or_else(excuse)).collect()
}

fn excuse(error: Error) -> Outcome {
    match error.downcast_ref::<hip::Error>() {
        Some(error) if error.kind() == ErrorKind::Unsupported => {
            Outcome::Skipped(error.message().into())
        }
        _ => Outcome::Failed(error.to_string()),
    }
}

//! The command line, and the run that it describes.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use clap::ValueEnum;
use hip::Device;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use rocblas::{Blas, Engine};

use super::contender::{Contender, Peer};
use super::measure::measure;
use super::problem::{Problem, Shape, Transposes, Type};
use super::report::{Outcome, Record, Report};
use super::{chart, export, is_virtual, table};
use crate::Result;

/// Square products, and the thin ones of inference and of low-rank updates.
const COMMON_SHAPES: [Shape; 9] = [
    Shape::cube(128),
    Shape::cube(512),
    Shape::cube(1024),
    Shape::cube(2048),
    Shape::new(1, 4096, 4096),
    Shape::new(16, 4096, 4096),
    Shape::new(4096, 1, 4096),
    Shape::new(4096, 16, 4096),
    Shape::new(4096, 4096, 16),
];
/// What it takes to fill a discrete GPU.
const LARGE_SHAPE: Shape = Shape::cube(4096);
/// A virtual GPU interprets each instruction.
const TINY_SHAPES: [Shape; 2] = [Shape::cube(16), Shape::cube(32)];

/// By default, the measurements share this much time.
const TOTAL_BUDGET: Duration = Duration::from_secs(30);
const LONGEST_BUDGET: Duration = Duration::from_secs(1);

/// Measures GEMM on each device and engine, and verifies every result
#[derive(Clone, Debug, clap::Args)]
#[group(id = "gemm")]
pub struct Args {
    /// Sizes, as SIZE or MxNxK [default: a set that suits each device]
    #[arg(short, long = "shape", value_name = "SHAPE", value_delimiter = ',')]
    shapes: Vec<Shape>,

    /// Element types [default: all]
    #[arg(short, long = "type", value_name = "TYPE", value_delimiter = ',', ignore_case = true)]
    types: Vec<Type>,

    /// Which of A and B are stored transposed, in column-major terms
    #[arg(long = "transpose", value_name = "AB", value_delimiter = ',', ignore_case = true)]
    #[arg(default_value = "nn")]
    transposes: Vec<Transposes>,

    /// Devices: cpu, gpu for every GPU, or a GPU's number [default: all]
    #[arg(short, long = "device", value_name = "DEVICE", value_delimiter = ',')]
    devices: Vec<Choice>,

    /// Seconds for each measurement [default: a share of 30, and at most 1]
    #[arg(long, value_parser = parse_seconds)]
    seconds: Option<Duration>,

    /// Write the results as CSV
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,

    /// Write the results as JSON
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,

    /// Draw the results as an SVG chart
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
}

type Format = fn(&Report, &mut dyn Write) -> Result<()>;

impl Args {
    /// Runs the benchmark, prints a table and writes the files that were asked for.
    ///
    /// # Errors
    ///
    /// If a result is wrong or a call fails; the table and the files still say so.
    pub fn run(&self) -> Result<()> {
        self.run_beside(None)
    }

    /// As [`run`](Self::run), with `peer` beside the host engine.
    pub fn run_beside(&self, peer: Option<&dyn Peer>) -> Result<()> {
        let devices = self.devices()?;
        let formats: [(_, Format); 3] =
            [(&self.csv, export::csv), (&self.json, export::json), (&self.svg, chart::write)];
        let files =
            formats.into_iter().filter_map(|(path, format)| Some((path.as_deref()?, format)));
        // A path that cannot be written is found before the minute is spent, and nothing is lost.
        for (path, _) in files.clone() {
            File::options()
                .append(true)
                .create(true)
                .open(path)
                .map_err(|why| unwritable(path, why))?;
        }

        let report = self.measure(&devices, peer)?;
        for (path, format) in files {
            save(&report, path, format).map_err(|why| unwritable(path, why))?;
        }
        table::write(&report, &mut io::stdout().lock())?;
        report.verdict()
    }

    pub(super) fn measure(&self, devices: &[Device], peer: Option<&dyn Peer>) -> Result<Report> {
        let (mut contenders, notes) = enter(devices, peer)?;
        let schedule = self.schedule(&contenders);
        let count = schedule.iter().map(|(_, entrants)| entrants.len()).sum::<usize>().max(1);
        let budget = self.seconds.unwrap_or(LONGEST_BUDGET.min(TOTAL_BUDGET.div_f64(count as f64)));

        let progress = ProgressBar::new(schedule.len() as u64)
            .with_style(ProgressStyle::with_template("{bar:30} {pos}/{len} {elapsed:>3}  {msg}")?)
            .with_finish(ProgressFinish::AndClear);
        let mut records = Vec::new();
        for (problem, entrants) in schedule {
            progress
                .set_message(format!("{} {} {}", problem.ty, problem.shape, problem.transposes));
            let chosen = contenders.iter_mut().enumerate().filter(|(at, _)| entrants.contains(at));
            let outcomes = measure(problem, chosen.map(|(_, each)| each).collect(), budget);
            let record =
                |(entrant, outcome): (usize, Outcome)| Record { problem, entrant, outcome };
            records.extend(entrants.into_iter().zip(outcomes).map(record));
            progress.inc(1);
        }
        Ok(Report {
            entrants: contenders.iter().map(Contender::describe).collect(),
            notes,
            records,
        })
    }

    /// The chosen devices, the host first.
    fn devices(&self) -> Result<Vec<Device>> {
        let mut devices = Vec::new();
        for choice in &self.devices {
            devices.extend(choice.devices()?);
        }
        if self.devices.is_empty() {
            devices = Device::all();
        }
        devices.sort_by_key(|device| device.properties().ordinal);
        devices.dedup();
        Ok(devices)
    }

    /// Each problem, with the positions of the contenders that run it.
    fn schedule(&self, contenders: &[Contender<'_>]) -> Vec<(Problem, Vec<usize>)> {
        let beside_virtual = contenders.iter().any(|each| is_virtual(each.device()));
        let shapes_for = |device: Device| match device {
            _ if !self.shapes.is_empty() => self.shapes.clone(),
            _ if is_virtual(device) => TINY_SHAPES.into(),
            _ if device.is_host() && beside_virtual => [&TINY_SHAPES[..], &COMMON_SHAPES].concat(),
            _ if device.is_host() || device.properties().integrated => COMMON_SHAPES.into(),
            _ => [&COMMON_SHAPES[..], &[LARGE_SHAPE]].concat(),
        };
        let shapes: Vec<_> = contenders.iter().map(|each| shapes_for(each.device())).collect();
        let types = if self.types.is_empty() { Type::value_variants() } else { &self.types };

        let mut schedule = Vec::new();
        for &ty in types {
            for &shape in shapes.iter().flatten() {
                for &transposes in &self.transposes {
                    let problem = Problem { ty, shape, transposes };
                    let runs =
                        |&at: &usize| contenders[at].supports(ty) && shapes[at].contains(&shape);
                    if schedule.iter().all(|(earlier, _)| *earlier != problem) {
                        schedule.push((problem, (0..contenders.len()).filter(runs).collect()));
                    }
                }
            }
        }
        schedule
    }
}

/// Every engine of `devices`, and a note for each that cannot run.
fn enter<'a>(
    devices: &[Device],
    peer: Option<&'a dyn Peer>,
) -> Result<(Vec<Contender<'a>>, Vec<String>)> {
    let (mut contenders, mut notes) = (Vec::new(), Vec::new());
    for &device in devices {
        for engine in
            Engine::ALL.into_iter().filter(|&engine| (engine == Engine::Host) == device.is_host())
        {
            match Blas::with_engine(device, engine) {
                Ok(blas) => contenders.push(Contender::new(blas)?),
                Err(why) => {
                    notes.push(format!("no {engine} engine on {device}: {}", why.message()))
                }
            }
        }
        if let Some(peer) = peer.filter(|_| device.is_host()) {
            contenders.push(Contender::peer(peer)?);
        }
    }
    if contenders.is_empty() {
        return Err(notes.join("; ").into());
    }
    if cfg!(debug_assertions) {
        notes.push("this is a debug build, so the CPU's figures are too low".into());
    }
    Ok((contenders, notes))
}

fn save(report: &Report, path: &Path, format: Format) -> Result<()> {
    let mut file = BufWriter::new(File::create(path)?);
    format(report, &mut file)?;
    Ok(file.flush()?)
}

fn unwritable(path: &Path, why: impl std::fmt::Display) -> String {
    format!("cannot write {}: {why}", path.display())
}

fn parse_seconds(text: &str) -> Result<Duration> {
    Ok(Duration::try_from_secs_f64(text.parse()?)?)
}

#[derive(Clone, Copy, Debug)]
enum Choice {
    Host,
    Gpus,
    Gpu(u32),
}

impl Choice {
    fn devices(self) -> Result<Vec<Device>> {
        match self {
            Self::Host => Ok(vec![Device::host()]),
            Self::Gpus => Ok(Device::gpus()?.into()),
            Self::Gpu(number) => {
                let gpus = Device::gpus()?;
                let chosen = gpus.iter().find(|gpu| gpu.properties().ordinal == Some(number));
                let names: Vec<_> = gpus.iter().map(Device::to_string).collect();
                let missing = || format!("there is no GPU {number}, only {}", names.join(" and "));
                Ok(vec![*chosen.ok_or_else(missing)?])
            }
        }
    }
}

impl FromStr for Choice {
    type Err = &'static str;

    fn from_str(text: &str) -> std::result::Result<Self, Self::Err> {
        match text.to_lowercase().as_str() {
            "cpu" | "host" => Ok(Self::Host),
            "gpu" => Ok(Self::Gpus),
            number => {
                number.parse().map(Self::Gpu).map_err(|_| "expected cpu, gpu or a GPU's number")
            }
        }
    }
}

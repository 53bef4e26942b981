//! Examines the machine. This process never loads ROCm, so that no driver can crash or hang it.

mod checks;
mod child;
mod demangle;
mod inspect;
mod print;
mod probe;
mod survey;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use clap::ValueEnum;
use hip_doctor::Result;

use self::checks::{Check, CheckKind, Outcome};
use self::child::Reply;
pub use self::inspect::inspect;
pub use self::probe::Probe;
use self::survey::{Finding, Survey};

/// The options of the report and of `inspect`.
#[derive(clap::Args, Default, PartialEq)]
pub struct Options {
    /// Print JSON instead of tables
    #[arg(long)]
    json: bool,

    /// Exit with status 3 unless an AMD GPU is usable
    #[arg(long)]
    require_gpu: bool,

    /// How long one step may take before it counts as a hang [default: 60]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
    timeout: Option<Duration>,

    /// Read /sys and /dev from under this folder, such as a copy of another machine's
    #[arg(long, value_name = "FOLDER", value_parser = folder)]
    system_root: Option<PathBuf>,
}

fn seconds(text: &str) -> std::result::Result<Duration, &'static str> {
    let duration = text.parse().ok().and_then(|number| Duration::try_from_secs_f64(number).ok());
    duration.filter(|duration| !duration.is_zero()).ok_or("expected a number above zero")
}

fn folder(text: &str) -> std::result::Result<PathBuf, &'static str> {
    Some(PathBuf::from(text)).filter(|path| path.is_dir()).ok_or("there is no such folder")
}

impl Options {
    /// Adds the options that came before the subcommand.
    pub fn or(self, earlier: Self) -> Self {
        Self {
            json: self.json || earlier.json,
            require_gpu: self.require_gpu || earlier.require_gpu,
            timeout: self.timeout.or(earlier.timeout),
            system_root: self.system_root.or(earlier.system_root),
        }
    }

    fn timeout(&self) -> Duration {
        self.timeout.unwrap_or(Duration::from_secs(60))
    }

    fn exit_status(&self, has_failed: bool, has_gpu: bool) -> ExitCode {
        match (has_failed, self.require_gpu && !has_gpu) {
            (true, _) => ExitCode::FAILURE,
            (false, true) => ExitCode::from(3),
            (false, false) => ExitCode::SUCCESS,
        }
    }
}

/// Prints the report, then checks each usable device if `run_checks`.
pub fn examine(options: &Options, run_checks: bool) -> Result<ExitCode> {
    let out = &mut io::stdout().lock();
    let (mut survey, mut has_failed) = survey(options)?;
    if !options.json {
        print::survey(out, &survey)?;
    }

    if run_checks {
        if !options.json {
            writeln!(out, "\nChecks")?;
        }
        for device in survey.devices.iter_mut().filter(|device| device.usable) {
            for &kind in CheckKind::value_variants() {
                let probe = Probe::Check { kind, gpu: device.ordinal };
                let outcome = match child::ask(options, &probe)? {
                    Reply::Answer(outcome) => outcome,
                    Reply::Death(death, _) => {
                        survey.findings.push(Finding::from(&death));
                        Outcome::Failed { reason: death.summary() }
                    }
                };
                has_failed |= matches!(outcome, Outcome::Failed { .. });
                let check = Check { kind, outcome };
                if !options.json {
                    print::check(out, device, &check)?;
                }
                device.checks.push(check);
            }
        }
    }

    survey.tidy_findings();
    match options.json {
        true => print::json(out, &survey)?,
        false => print::findings(out, &survey.findings)?,
    }
    let has_gpu = survey.gpus().next().is_some();
    Ok(options.exit_status(has_failed, has_gpu))
}

/// The fullest survey that a child lives to deliver, and whether one died on the way.
fn survey(options: &Options) -> Result<(Survey, bool)> {
    let mut deaths = Vec::new();
    for probe in [Probe::Everything, Probe::Files] {
        let survey = match child::ask::<Survey>(options, &probe)? {
            Reply::Answer(survey) => Some(survey),
            Reply::Death(death, survey) => {
                deaths.push(death);
                survey
            }
        };
        if let Some(mut survey) = survey {
            survey.findings.splice(..0, deaths.iter().map(Finding::from));
            return Ok((survey, !deaths.is_empty()));
        }
    }
    Ok((Survey::of_host(deaths.iter().map(Finding::from).collect()), true))
}

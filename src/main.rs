//! The `hip-doctor` command.

mod doctor;

use std::error::Error;
use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, Subcommand};

use crate::doctor::{Options, Probe};

const EXIT_STATUS: &str = "\
Exit status:
  0  every check that ran passed, even if there is no GPU
  1  a check failed, crashed or hung, or the file could not be read
  2  the command line is wrong
  3  --require-gpu was given, and no GPU is usable (for inspect: none runs the file)";

/// Finds ROCm, checks every device, and says what is wrong.
#[derive(Parser)]
#[command(version, after_help = EXIT_STATUS)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,

    /// Report only: run no kernel and no GEMM
    #[arg(long)]
    no_checks: bool,

    #[command(flatten)]
    options: Options,
}

#[derive(Subcommand)]
enum Command {
    /// List a code object's targets and kernels, and which GPUs here can run it
    Inspect {
        /// An ELF code object or an offload bundle, as `hipcc --genco` writes
        file: PathBuf,
        #[command(flatten)]
        options: Options,
    },
    Gemm(hip_doctor::gemm::Args),
    /// The part of a run that touches the driver, which has a process of its own
    #[command(hide = true)]
    Probe {
        #[arg(long)]
        system_root: Option<PathBuf>,
        #[command(subcommand)]
        probe: Probe,
    },
}

fn main() -> ExitCode {
    let Arguments { command, no_checks, options } = Arguments::parse();
    let result = match command {
        None => doctor::examine(&options, !no_checks),
        Some(Command::Inspect { file, options: own }) => doctor::inspect(&own.or(options), &file),
        Some(Command::Gemm(_)) if no_checks || options != Options::default() => {
            let message = "`gemm` takes its own options, after it; see `hip-doctor gemm --help`";
            Arguments::command().error(ErrorKind::ArgumentConflict, message).exit()
        }
        Some(Command::Gemm(arguments)) => arguments.run().map(|()| ExitCode::SUCCESS),
        Some(Command::Probe { system_root, probe }) => probe.serve(system_root),
    };
    result.unwrap_or_else(|error| {
        if !is_broken_pipe(&*error) {
            eprintln!("error: {error}");
        }
        ExitCode::FAILURE
    })
}

fn is_broken_pipe(error: &(dyn Error + 'static)) -> bool {
    error.downcast_ref().is_some_and(|error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe)
}

//! Running part of a test in a process of its own.

use std::cell::Cell;
use std::ffi::OsStr;
use std::process::{self, Command, ExitStatus};
use std::time::Duration;
use std::{env, thread};

/// Tells a child which of its test's isolated parts to run.
const PART: &str = "HIP_TEST_PART";
/// What a child prints first, so that one which ran nothing cannot pass.
const STARTED: &str = "[isolated part started]\n";
const TIME_LIMIT: Duration = Duration::from_secs(180);

thread_local! {
    static PARTS_SEEN: Cell<u32> = const { Cell::new(0) };
}

/// Prepares to run part of the calling test in a child process, for whatever depends on the state
/// of a whole process: the environment, start-up, exit or a crash.
///
/// The child runs the same test function. It passes over the other isolated parts, and exits at
/// the end of this one. Call this on the test's own thread.
///
/// ```no_run
/// test_support::isolated().env("HIP_VISIBLE_DEVICES", "-1").run(|| {
///     assert!(hip::Device::best().is_host());
/// });
/// ```
pub fn isolated() -> Isolated {
    let mut command = Command::new(env::current_exe().expect("the test program has a path"));
    let test = thread::current().name().expect("a test's thread has its name").to_owned();
    command.args([&test, "--exact", "--include-ignored", "--nocapture", "--quiet"]);
    Isolated { command, missing: None }
}

/// A child process for part of a test. See [`isolated`].
#[must_use]
pub struct Isolated {
    command: Command,
    /// Why the part cannot run here.
    pub(crate) missing: Option<&'static str>,
}

/// How an isolated part ended, and what it printed.
#[derive(Debug)]
pub struct Outcome {
    /// Success if the part returned and the process then exited cleanly.
    pub status: ExitStatus,
    /// Its standard output.
    pub stdout: String,
    /// Its standard error.
    pub stderr: String,
}

impl Isolated {
    /// Sets a variable in the child.
    pub fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.command.env(name, value);
        self
    }

    /// Removes a variable from the child.
    pub fn env_remove(mut self, name: &str) -> Self {
        self.command.env_remove(name);
        self
    }

    /// Runs `part` in the child, which must succeed.
    #[track_caller]
    pub fn run(self, part: impl FnOnce()) {
        if let Some(Outcome { status, stdout, stderr }) = self.outcome(part) {
            assert!(status.success(), "the child process failed ({status}):\n{stdout}{stderr}");
            stderr.lines().filter(|line| line.starts_with("NOT RUN")).for_each(crate::say);
        }
    }

    /// Runs `part` in the child, and returns how that went. Returns `None` where there is nothing
    /// to check: in the child of another part, and if the part cannot run here.
    #[track_caller]
    pub fn outcome(mut self, part: impl FnOnce()) -> Option<Outcome> {
        let number = PARTS_SEEN.replace(PARTS_SEEN.get() + 1).to_string();
        if let Ok(wanted) = env::var(PART) {
            if wanted == number {
                run_and_exit(part);
            }
            return None;
        }
        if let Some(reason) = self.missing {
            crate::not_run(reason);
            return None;
        }
        let output = self.command.env(PART, number).output().expect("cannot start the child");
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|text| String::from_utf8_lossy(&text).into_owned());
        let Some((_, printed)) = stdout.split_once(STARTED) else {
            panic!("the child never reached its part ({}):\n{stdout}{stderr}", output.status);
        };
        Some(Outcome { status: output.status, stdout: printed.into(), stderr })
    }
}

fn run_and_exit(part: impl FnOnce()) -> ! {
    thread::spawn(|| {
        thread::sleep(TIME_LIMIT);
        crate::say(&format!("the child process is still running after {TIME_LIMIT:?}"));
        process::abort()
    });
    print!("{STARTED}");
    part();
    process::exit(0)
}

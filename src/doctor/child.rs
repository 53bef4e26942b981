//! Runs a probe in a child process, so that a crash or a hang becomes a finding.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, PipeReader};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{env, thread};

use serde::de::DeserializeOwned;

use super::Options;
use super::probe::{MARKER, Message, Probe};
use super::survey::Finding;

/// How many of the libraries' last lines a finding quotes.
const LAST_WORDS: usize = 4;

/// How a child failed to finish.
pub struct Death {
    /// `None` if it hung.
    status: Option<ExitStatus>,
    timeout: Duration,
    step: String,
    last_words: VecDeque<String>,
}

/// What came of a child.
pub enum Reply<T> {
    Answer(T),
    /// With its answer, if it died only while exiting.
    Death(Death, Option<T>),
}

/// Runs one probe. An error means that the child could not be started.
pub fn ask<T: DeserializeOwned>(options: &Options, probe: &Probe) -> io::Result<Reply<T>> {
    let (reader, writer) = io::pipe()?;
    let mut command = Command::new(env::current_exe()?);
    command.arg("probe");
    if let Some(root) = &options.system_root {
        command.arg("--system-root").arg(root);
    }
    command.args(probe.arguments()).stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
    let mut child = command.spawn()?;
    // The command holds the pipe open.
    drop(command);

    let lines = lines(reader);
    let timeout = options.timeout();
    let (mut step, mut step_start) = ("starting".to_owned(), Instant::now());
    let (mut answer, mut last_words) = (None, VecDeque::new());
    let status = loop {
        let time_left = timeout.saturating_sub(step_start.elapsed());
        let line = match lines.recv_timeout(time_left) {
            Ok(line) if !time_left.is_zero() => line,
            Err(RecvTimeoutError::Disconnected) => break wait(&mut child, time_left)?,
            _ => break None,
        };
        match line.split_once(MARKER).and_then(|(_, json)| serde_json::from_str(json).ok()) {
            Some(Message::Step(next)) => (step, step_start) = (next, Instant::now()),
            Some(Message::Answer(value)) => answer = Some(value),
            None => {
                last_words.push_back(line);
                last_words.drain(..last_words.len().saturating_sub(LAST_WORDS));
            }
        }
    };
    if status.is_none() {
        // It is not waited for: a process that is stuck in the kernel cannot die.
        child.kill()?;
    }
    Ok(match answer {
        Some(answer) if status.is_some_and(|status| status.success()) => Reply::Answer(answer),
        answer => Reply::Death(Death { status, timeout, step, last_words }, answer),
    })
}

/// The lines that are not blank, as they come.
fn lines(reader: PipeReader) -> Receiver<String> {
    let (sender, receiver) = mpsc::sync_channel(64);
    thread::spawn(move || {
        let lines = BufReader::new(reader).split(b'\n').map_while(Result::ok);
        let lines = lines.map(|line| String::from_utf8_lossy(&line).trim().to_owned());
        lines.filter(|line| !line.is_empty()).try_for_each(|line| sender.send(line))
    });
    receiver
}

/// Waits for a child that has closed its output, and so has all but exited.
fn wait(child: &mut Child, limit: Duration) -> io::Result<Option<ExitStatus>> {
    let start = Instant::now();
    loop {
        match child.try_wait()? {
            None if start.elapsed() < limit => {
                thread::sleep(start.elapsed().min(Duration::from_millis(50)));
            }
            status => return Ok(status),
        }
    }
}

impl Death {
    pub fn summary(&self) -> String {
        match self.status {
            Some(status) => format!("a probe crashed while {} ({status})", self.step),
            None => format!("a probe hung while {} (no answer in {:?})", self.step, self.timeout),
        }
    }
}

impl From<&Death> for Finding {
    fn from(death: &Death) -> Self {
        let quoted = death.last_words.iter().map(|line| format!("\n> {line}"));
        let (log, hide) = match cfg!(windows) {
            true => ("update AMD's display driver", "set"),
            false => {
                ("`sudo dmesg | grep -iE 'amdgpu|kfd'` may show a fault of the driver", "export")
            }
        };
        let patience =
            if death.status.is_none() { "; a slow disk needs a longer --timeout" } else { "" };
        Self {
            severity: "error".to_owned(),
            cause: if death.status.is_some() { "Crash" } else { "Hang" }.to_owned(),
            message: quoted.fold(death.summary(), |message, line| message + &line),
            remedy: format!(
                "{log}{patience}; meanwhile `{hide} HIP_VISIBLE_DEVICES=-1` keeps programs on the \
                 host device"
            ),
        }
    }
}

//! The report as tables.

use std::io::{self, Write};

use hip_doctor::timing::three_digits;
use serde::Serialize;
use tabwriter::TabWriter;

use super::checks::{Check, Outcome};
use super::survey::{Device, Finding, Library, Survey};

pub fn json(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    writeln!(out, "{}", serde_json::to_string_pretty(value)?)
}

/// Keeps names from files and drivers from moving the cursor or breaking a table.
fn plain(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
}

/// Keeps the lines of a message, indenting all but the first.
fn indented(text: &str) -> String {
    text.lines().map(plain).collect::<Vec<_>>().join("\n    ")
}

/// A title, and aligned columns under it.
pub fn table<const COLUMNS: usize>(
    out: &mut impl Write,
    title: &str,
    rows: impl IntoIterator<Item = [String; COLUMNS]>,
) -> io::Result<()> {
    let mut aligned = Vec::new();
    let mut writer = TabWriter::new(&mut aligned).minwidth(0);
    for row in rows {
        writeln!(writer, "  {}", row.map(|cell| plain(&cell)).join("\t"))?;
    }
    writer.flush()?;
    let mut text = format!("{title}\n");
    String::from_utf8_lossy(&aligned).lines().for_each(|line| text.extend([line.trim_end(), "\n"]));
    out.write_all(text.as_bytes())
}

fn cell(value: Option<impl ToString>) -> String {
    value.map_or_else(|| "-".to_owned(), |value| value.to_string())
}

pub fn survey(out: &mut impl Write, survey: &Survey) -> io::Result<()> {
    libraries(out, &survey.libraries)?;
    let heading =
        ["", "Name", "Architecture", "Wave", "Units", "Memory", "PCI", "Kind", "rocBLAS", ""];
    let rows = survey.devices.iter().map(device);
    table(out, "\nDevices", [heading.map(str::to_owned)].into_iter().chain(rows))
}

fn libraries(out: &mut impl Write, libraries: &[Library]) -> io::Result<()> {
    let (found, missing): (Vec<_>, Vec<_>) = libraries.iter().partition(|l| l.path.is_some());
    let row = |l: &Library| [l.name.clone(), cell(l.version.as_ref()), cell(l.path.as_ref())];
    table(out, "Libraries", found.into_iter().map(row))?;
    if !missing.is_empty() {
        let names: Vec<_> = missing.iter().map(|library| library.name.as_str()).collect();
        writeln!(out, "  Not available: {}", names.join(", "))?;
    }
    for library in missing.iter().filter(|library| !library.attempts.is_empty()) {
        let attempts = library.attempts.iter();
        let rows = attempts.map(|a| [a.path.clone(), a.origin.clone(), a.outcome.clone()]);
        table(out, &format!("\nPlaces tried for {}", library.name), rows)?;
    }
    Ok(())
}

fn device(device: &Device) -> [String; 10] {
    let architecture = match (&device.reported_target, &device.real_target) {
        (Some(reported), Some(real)) if reported.split(':').next() != Some(real) => {
            format!("{reported}, really {real}")
        }
        (reported, real) => cell(reported.as_ref().or(real.as_ref())),
    };
    let gibibytes = |bytes| format!("{:.1} GiB", bytes as f64 / f64::from(1 << 30));
    let status = match (device.usable, device.best) {
        (false, _) => "not usable",
        (true, true) => "best",
        (true, false) => "",
    };
    [
        device.label(),
        cell(device.name.as_ref()),
        architecture,
        cell(device.wavefront_size),
        cell(device.compute_units),
        cell(device.memory_bytes.map(gibibytes)),
        cell(device.pci_address.as_ref()),
        cell(device.integrated.map(|is| if is { "integrated" } else { "discrete" })),
        cell(device.rocblas.as_ref()),
        status.to_owned(),
    ]
}

/// One line, printed as soon as its check has finished.
pub fn check(out: &mut impl Write, device: &Device, check: &Check) -> io::Result<()> {
    let (verdict, detail) = match &check.outcome {
        Outcome::Passed { work, rate, unit } => {
            ("ok", format!("{:>8} {unit:<7}  {work}", three_digits(*rate)))
        }
        Outcome::Failed { reason } => ("FAILED", indented(reason)),
        Outcome::Skipped { reason } => ("skipped", indented(reason)),
    };
    writeln!(out, "  {:<6} {:<7} {verdict:<7} {detail}", device.label(), check.kind)
}

pub fn findings(out: &mut impl Write, findings: &[Finding]) -> io::Result<()> {
    if !findings.is_empty() {
        writeln!(out, "\nFindings")?;
    }
    for Finding { severity, message, remedy, .. } in findings {
        writeln!(out, "  {severity}: {}\n    help: {}", indented(message), indented(remedy))?;
    }
    Ok(())
}

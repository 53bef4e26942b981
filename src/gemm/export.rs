//! The report for other programs: one row for each measurement, complete in itself.

use std::io::Write;

use serde::Serialize;

use super::problem::Shape;
use super::report::{Entrant, Outcome, Record, Report};
use crate::Result;

#[derive(Serialize)]
struct Figures {
    r#type: String,
    m: usize,
    n: usize,
    k: usize,
    transpose: String,
    status: &'static str,
    gflops: Option<f64>,
    cold_seconds: Option<f64>,
    median_seconds: Option<f64>,
    first_quartile_seconds: Option<f64>,
    third_quartile_seconds: Option<f64>,
    samples: Option<usize>,
    reason: Option<String>,
}

impl Figures {
    fn of(record: &Record) -> Self {
        let Shape { m, n, k } = record.problem.shape;
        let warm = record.warm();
        Self {
            r#type: record.problem.ty.to_string(),
            m,
            n,
            k,
            transpose: record.problem.transposes.to_string(),
            status: record.outcome.status(),
            gflops: record.gflops(),
            cold_seconds: match record.outcome {
                Outcome::Verified { cold, .. } => Some(cold),
                Outcome::Skipped(_) | Outcome::Failed(_) => None,
            },
            median_seconds: warm.map(|warm| warm.median),
            first_quartile_seconds: warm.map(|warm| warm.quartiles[0]),
            third_quartile_seconds: warm.map(|warm| warm.quartiles[1]),
            samples: warm.map(|warm| warm.samples),
            reason: record.outcome.reason().map(String::from),
        }
    }
}

#[derive(Clone, Copy, Serialize)]
struct Build {
    hip_doctor_version: &'static str,
    os: &'static str,
    debug_build: bool,
}

const BUILD: Build = Build {
    hip_doctor_version: env!("CARGO_PKG_VERSION"),
    os: std::env::consts::OS,
    debug_build: cfg!(debug_assertions),
};

pub(super) fn csv(report: &Report, out: &mut dyn Write) -> Result<()> {
    let mut writer = csv::Writer::from_writer(out);
    for record in &report.records {
        let (mut figures, mut entrant) =
            (Figures::of(record), report.entrants[record.entrant].clone());
        let Entrant { device_name, architecture, engine, engine_version, .. } = &mut entrant;
        let foreign = [device_name, architecture, engine, engine_version];
        for text in foreign.into_iter().chain(&mut figures.reason) {
            // A spreadsheet would take the text for a formula, quoted or not.
            if text.trim_start().starts_with(['=', '+', '-', '@']) {
                text.insert(0, '\'');
            }
        }
        writer.serialize((figures, entrant, BUILD))?;
    }
    Ok(writer.flush()?)
}

pub(super) fn json(report: &Report, out: &mut dyn Write) -> Result<()> {
    #[derive(Serialize)]
    struct Row<'a> {
        #[serde(flatten)]
        figures: Figures,
        #[serde(flatten)]
        entrant: &'a Entrant,
    }

    #[derive(Serialize)]
    struct Document<'a> {
        #[serde(flatten)]
        build: Build,
        notes: &'a [String],
        results: Vec<Row<'a>>,
    }

    let row = |record: &Record| Row {
        figures: Figures::of(record),
        entrant: &report.entrants[record.entrant],
    };
    let results = report.records.iter().map(row).collect();
    serde_json::to_writer_pretty(
        &mut *out,
        &Document { build: BUILD, notes: &report.notes, results },
    )?;
    Ok(writeln!(out)?)
}

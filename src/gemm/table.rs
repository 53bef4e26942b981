//! The report for a terminal.

use std::io::Write;

use tabwriter::{Alignment, TabWriter};

use super::report::{Outcome, Record, Report, VIRTUAL_WARNING, printable};
use crate::Result;
use crate::timing::{format_seconds, three_digits};

pub(super) fn write(report: &Report, out: &mut dyn Write) -> Result<()> {
    for entrant in &report.entrants {
        writeln!(out, "{}", printable(&entrant.to_string()))?;
    }
    for note in &report.notes {
        writeln!(out, "Note: {}", printable(note))?;
    }
    let peer =
        report.entrants.iter().find(|entrant| entrant.is_peer).map(|peer| printable(&peer.engine));

    for records in report.records.chunk_by(|a, b| a.problem.ty == b.problem.ty) {
        let ratios: Vec<_> = records.iter().filter_map(|record| report.ratio(record)).collect();
        let peer = peer.as_ref().filter(|_| !ratios.is_empty());
        let versus = peer.map(|peer| format!("vs {peer}\t")).unwrap_or_default();

        let mut table =
            TabWriter::new(&mut *out).minwidth(0).padding(2).alignment(Alignment::Right);
        let ty = records[0].problem.ty;
        writeln!(
            table,
            "\n{ty} MxNxK\tAB\tdevice\tengine\tcold\tmedian\tspread\tGFLOP/s\t{versus}"
        )?;
        for record in records {
            let ratio =
                report.ratio(record).map(|ratio| format!("{ratio:.2}x")).unwrap_or_default();
            let ratio = peer.map(|_| ratio + "\t").unwrap_or_default();
            let why = record.outcome.reason().map(|why| format!("  {}", printable(why)));
            writeln!(table, "{}\t{ratio}{}", cells(report, record), why.unwrap_or_default())?;
        }
        table.flush()?;

        if let Some(peer) = peer {
            let mean =
                (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
            let least = ratios.iter().copied().fold(f64::INFINITY, f64::min);
            writeln!(out, "  {ty}: {mean:.2}x {peer} in geometric mean, and {least:.2}x at worst")?;
        }
    }

    let verified = report.records.iter().filter_map(Record::warm).count();
    writeln!(out, "\nVerified in every element: {verified} of {} results.", report.records.len())?;
    if report.has_virtual_gpu() {
        writeln!(out, "{VIRTUAL_WARNING}")?;
    }
    Ok(())
}

fn cells(report: &Report, record: &Record) -> String {
    let (problem, entrant) = (record.problem, &report.entrants[record.entrant]);
    let figures = match &record.outcome {
        Outcome::Verified { cold, warm } => [
            format_seconds(*cold),
            format_seconds(warm.median),
            format!("{:.1}%", 100.0 * warm.spread()),
            three_digits(problem.shape.gflops(warm.median)),
        ],
        other => ["", "", "", other.status()].map(String::from),
    };
    let (place, engine) = (entrant.place(), printable(&entrant.engine));
    format!("{}\t{}\t{place}\t{engine}\t{}", problem.shape, problem.transposes, figures.join("\t"))
}

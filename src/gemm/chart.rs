//! The report as a bar chart: a panel for each type, all on one scale.

use std::io::Write;

use svg::Document;
use svg::node::element::{Group, Line, Rectangle, Text};

use super::report::{Record, Report, VIRTUAL_WARNING, printable};
use crate::Result;
use crate::timing::three_digits;

const MARGIN: f64 = 24.0;
const LINE: f64 = 20.0;
const BAR: f64 = 14.0;
const GAP: f64 = 7.0;
const LABELS: f64 = 150.0;
const BARS: f64 = 290.0;
const PANEL: f64 = LABELS + BARS + 60.0;
const COLUMNS: usize = 2;
const WIDTH: f64 = COLUMNS as f64 * PANEL + 2.0 * MARGIN;

/// Okabe and Ito's colours, which stay apart for colour-blind readers.
const COLOURS: [&str; 7] =
    ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442"];
const INK: &str = "#222";
const FAINT: &str = "#666";
const ALARM: &str = "#b00020";

pub(super) fn write(report: &Report, out: &mut dyn Write) -> Result<()> {
    let (heading, mut top) = heading(report);
    let mut content = Group::new().add(heading);

    let fastest = |record: &Record| Some(record.problem.shape.gflops(record.warm()?.quartiles[0]));
    let scale = BARS / report.records.iter().filter_map(fastest).fold(f64::MIN_POSITIVE, f64::max);
    let types: Vec<_> = report.records.chunk_by(|a, b| a.problem.ty == b.problem.ty).collect();
    for row in types.chunks(COLUMNS) {
        let mut row_height = 0.0;
        for (column, records) in row.iter().enumerate() {
            let (panel, height) = panel(records, scale);
            let left = MARGIN + column as f64 * PANEL;
            content = content.add(panel.set("transform", format!("translate({left} {top})")));
            row_height = height.max(row_height);
        }
        top += row_height + LINE;
    }

    let document = Document::new()
        .set("viewBox", (0.0, 0.0, WIDTH, top))
        .set("width", WIDTH)
        .set("height", top)
        .set("font-family", "sans-serif")
        .set("font-size", 12)
        .add(rectangle([0.0, 0.0], [WIDTH, top], "white"))
        .add(content);
    Ok(svg::write(out, &document)?)
}

/// The title, legend and notes, and their height.
fn heading(report: &Report) -> (Group, f64) {
    let mut y = MARGIN + 12.0;
    let title =
        text([MARGIN, y], "GEMM, in GFLOP/s", INK).set("font-size", 18).set("font-weight", "bold");
    y += LINE;
    let key = "Bars are medians of warm calls, and lines span the quartiles. Shapes are MxNxK.";
    let mut group = Group::new().add(title).add(text([MARGIN, y], key, FAINT));
    y += GAP;
    for (index, entrant) in report.entrants.iter().enumerate() {
        y += LINE;
        group = group.add(rectangle([MARGIN, y - 10.0], [12.0, 12.0], colour(index)));
        group = group.add(text([MARGIN + LINE, y], &entrant.to_string(), INK));
    }
    let warning = report.has_virtual_gpu().then_some(VIRTUAL_WARNING);
    for note in report.notes.iter().map(String::as_str).chain(warning) {
        y += LINE;
        group = group.add(text([MARGIN, y], note, ALARM));
    }
    (group, y + LINE)
}

/// The bars of one type, and their height.
fn panel(records: &[Record], scale: f64) -> (Group, f64) {
    let title = text([LABELS, BAR], &records[0].problem.ty.to_string(), INK);
    let mut group = Group::new().add(title.set("font-size", 14).set("font-weight", "bold"));
    let top = BAR + GAP;
    let mut y = top;
    for records in records.chunk_by(|a, b| a.problem == b.problem) {
        let problem = records[0].problem;
        let middle = y + BAR * records.len() as f64 / 2.0;
        let label = format!("{} {}", problem.shape, problem.transposes);
        group =
            group.add(text([LABELS - GAP, middle + 4.0], &label, INK).set("text-anchor", "end"));
        for record in records {
            group = group.add(bar(record, y, scale));
            y += BAR;
        }
        y += GAP;
    }
    (group.add(line([LABELS, top], [LABELS, y - GAP], FAINT)), y)
}

fn bar(record: &Record, top: f64, scale: f64) -> Group {
    let label = |x: f64, label: &str, fill| {
        text([x + 4.0, top + BAR - 3.5], label, fill).set("font-size", 10)
    };
    let Some(warm) = record.warm() else {
        return Group::new().add(label(LABELS, record.outcome.status(), ALARM));
    };
    let gflops = |seconds| record.problem.shape.gflops(seconds);
    let [fast, slow] = warm.quartiles.map(|seconds| LABELS + scale * gflops(seconds));
    let middle = top + BAR / 2.0;
    // A sliver keeps the colour, and so the engine, of a figure far below the largest.
    let length = (scale * gflops(warm.median)).max(2.0);
    Group::new()
        .add(rectangle([LABELS, top + 1.0], [length, BAR - 2.0], colour(record.entrant)))
        .add(line([slow, middle], [fast, middle], INK))
        .add(label(fast.max(LABELS + length), &three_digits(gflops(warm.median)), INK))
}

fn colour(entrant: usize) -> &'static str {
    COLOURS[entrant % COLOURS.len()]
}

fn text([x, y]: [f64; 2], content: &str, fill: &str) -> Text {
    Text::new(printable(content)).set("x", tenths(x)).set("y", tenths(y)).set("fill", fill)
}

fn rectangle([x, y]: [f64; 2], [width, height]: [f64; 2], fill: &str) -> Rectangle {
    let corner = Rectangle::new().set("x", tenths(x)).set("y", tenths(y));
    corner.set("width", tenths(width)).set("height", tenths(height)).set("fill", fill)
}

fn line([x1, y1]: [f64; 2], [x2, y2]: [f64; 2], stroke: &str) -> Line {
    let start = Line::new().set("x1", tenths(x1)).set("y1", tenths(y1));
    start.set("x2", tenths(x2)).set("y2", tenths(y2)).set("stroke", stroke)
}

fn tenths(length: f64) -> f64 {
    (length * 10.0).round() / 10.0
}

use std::cell::Cell;

use clap::Parser;
use rocblas::{bf16, f16};

use super::data::{Input, Value};
use super::report::Report;
use super::*;

#[derive(Parser)]
struct Command {
    #[command(flatten)]
    args: Args,
}

fn parse(line: &str) -> std::result::Result<Args, clap::Error> {
    Ok(Command::try_parse_from(line.split(' '))?.args)
}

fn naive<T: Input>(problem: Problem, a: &[T], b: &[T]) -> Vec<T::Output> {
    let Shape { m, n, k } = problem.shape;
    let [a_transposed, b_transposed] = problem.transposes.flags();
    let a = |i: usize, p: usize| a[if a_transposed { p + i * k } else { i + p * m }].into();
    let b = |p: usize, j: usize| b[if b_transposed { j + p * n } else { p + j * k }].into();
    (0..m * n).map(|at| Value::nearest((0..k).map(|p| a(at % m, p) * b(p, at / m)).sum())).collect()
}

/// A peer that is right for its first calls, and then stops writing C.
struct Fickle {
    name: &'static str,
    right_calls: Cell<usize>,
}

impl Peer for Fickle {
    fn name(&self) -> &str {
        self.name
    }

    fn version(&self) -> String {
        self.name.into()
    }

    fn sgemm(&self, problem: Problem, a: &[f32], b: &[f32], c: &mut [f32]) {
        if let Some(left) = self.right_calls.get().checked_sub(1) {
            self.right_calls.set(left);
            c.copy_from_slice(&naive(problem, a, b));
        }
    }

    fn dgemm(&self, _: Problem, _: &[f64], _: &[f64], _: &mut [f64]) {
        unreachable!("these tests ask for f32");
    }
}

fn beside(name: &'static str, right_calls: usize) -> Report {
    let peer = Fickle { name, right_calls: Cell::new(right_calls) };
    let args = parse("gemm --shape 9x8x7 --type f32 --seconds 0").unwrap();
    args.measure(&[Device::host()], Some(&peer)).unwrap()
}

fn render(report: &Report, format: fn(&Report, &mut dyn std::io::Write) -> Result<()>) -> String {
    let mut bytes = Vec::new();
    format(report, &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

#[test]
fn every_type_and_transpose_is_verified_on_the_host() {
    let args = parse("gemm --shape 40x45x33 --transpose NN,nt,tn,tt --seconds 0").unwrap();
    let report = args.measure(&[Device::host()], None).unwrap();
    assert_eq!(report.records.len(), 24);
    assert!(report.records.iter().all(|record| record.gflops().is_some_and(|rate| rate > 0.0)));
    assert_eq!(check(Device::host()).unwrap().engine, Engine::Host);
}

#[test]
fn one_wrong_element_fails_in_every_type() {
    fn check<T: Input>(ty: Type, error: f64) {
        let problem = Problem { ty, shape: Shape::new(70, 40, 100), transposes: Transposes::Tn };
        let data = Data::<T>::new(problem);
        let right = naive(problem, &data.a, &data.b);
        data.verify(&right).unwrap();
        for at in [0, 1234, right.len() - 1] {
            for wrong in [T::Output::nearest(right[at].into() + error), T::Output::POISON] {
                let mut c = right.clone();
                c[at] = wrong;
                let message = data.verify(&c).unwrap_err().to_string();
                assert!(message.contains(&format!("C[{}, {}]", at % 70, at / 70)), "{message}");
            }
        }
    }
    check::<f64>(Type::F64, 1e-12);
    check::<f32>(Type::F32, 1e-4);
    check::<f16>(Type::F16, 0.02);
    check::<f16>(Type::PureF16, 0.25);
    check::<bf16>(Type::Bf16, 0.13);
    check::<i8>(Type::I8, 1.0);
}

#[test]
fn sums_in_f16_pass_only_as_pure_f16() {
    let shape @ Shape { m, n, k } = Shape::new(31, 37, 2048);
    let data = |ty| Data::<f16>::new(Problem { ty, shape, transposes: Transposes::Tn });
    let Data { a, b, .. } = data(Type::F16);
    let dot =
        |i: usize, j: usize| (0..k).fold(f16::ZERO, |sum, p| sum + a[i * k + p] * b[j * k + p]);
    let c: Vec<_> = (0..m * n).map(|at| dot(at % m, at / m)).collect();
    data(Type::PureF16).verify(&c).unwrap();
    data(Type::F16).verify(&c).unwrap_err();
    data(Type::PureF16).verify(&vec![f16::ZERO; m * n]).unwrap_err();
}

#[test]
fn an_engine_that_computes_nothing_gets_no_figure_and_fails_the_run() {
    for right_calls in [0, 1] {
        let report = beside("Idle", right_calls);
        assert!(report.records[0].gflops().is_some() && report.records[1].gflops().is_none());
        assert_eq!(report.verdict().unwrap_err().to_string(), "1 of 2 measurements failed");
        assert!(render(&report, table::write).contains("wrong result: C[0, 0] is NaN"));
    }
    beside("Steady", usize::MAX).verdict().unwrap();
}

#[test]
fn names_stay_text() {
    const NAME: &str = "=1+1,\"<b>&amp;</text>\u{1b}[2J\n\t'";
    let mut report = beside(NAME, usize::MAX);
    report.entrants[1].device_name = NAME.into();

    let csv = render(&report, export::csv);
    let mut reader = csv::Reader::from_reader(csv.as_bytes());
    let rows: Vec<std::collections::HashMap<String, String>> =
        reader.deserialize().map(|row| row.unwrap()).collect();
    let json: serde_json::Value = serde_json::from_str(&render(&report, export::json)).unwrap();
    assert_eq!(rows.len(), 2);
    for field in ["device_name", "engine", "engine_version"] {
        assert_eq!(rows[1][field], format!("'{NAME}"));
        assert_eq!(json["results"][1][field], NAME);
    }

    let svg = render(&report, chart::write);
    let svg = roxmltree::Document::parse(&svg).unwrap();
    let shown = "=1+1,\"<b>&amp;</text> [2J  '";
    assert!(svg.descendants().any(|node| node.text().is_some_and(|text| text.contains(shown))));
    assert!(!render(&report, table::write).contains(['\u{1b}', '\t']));
}

#[test]
fn a_virtual_gpu_is_labelled_in_every_output() {
    let mut report = beside("Peer", usize::MAX);
    report.entrants[0].is_virtual = true;
    assert!(render(&report, table::write).contains(report::VIRTUAL_WARNING));
    assert!(render(&report, chart::write).contains(report::VIRTUAL_WARNING));
    assert!(render(&report, export::json).contains("\"virtual\": true"));
    assert!(render(&report, export::csv).lines().next().unwrap().contains(",virtual,"));
}

#[test]
fn bad_arguments_are_refused_with_the_cause() {
    for shape in ["0", "1x2", "1x2x3x4", "4x-1x4", "3000000000", "big"] {
        let error = parse(&format!("gemm --shape {shape}")).unwrap_err();
        assert!(error.to_string().contains("expected SIZE or MxNxK"), "{shape}");
    }
    for bad in ["--device npu", "--seconds=-1", "--seconds nan", "--type f8"] {
        parse(&format!("gemm {bad}")).unwrap_err();
    }
    let report =
        parse("gemm -s 2000000000 -t f64").unwrap().measure(&[Device::host()], None).unwrap();
    assert!(report.records[0].outcome.reason().unwrap().contains("GiB of host memory"));
    let error = parse("gemm -d cpu --csv no/such/folder/out.csv").unwrap().run().unwrap_err();
    assert!(error.to_string().starts_with("cannot write no/such/folder/out.csv"));
}

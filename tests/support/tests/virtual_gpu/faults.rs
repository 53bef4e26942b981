use hip::{ErrorKind, Grid};
use test_support::Isolated;
use test_support::virtual_gpu::isolated;

const STRAY_WRITE: &str = "x[1ull << 44] = 1;";

fn run(body: &str) -> hip::Result<Vec<u32>> {
    let source = format!(r#"extern "C" __global__ void kernel(unsigned* x) {{ {body} }}"#);
    crate::run(&source, Grid::linear(1, 1), &[0; 4])
}

#[track_caller]
fn assert_stops(child: Isolated, body: &str, messages: &[&str]) {
    let Some(outcome) = child.outcome(|| drop(run(body))) else { return };
    assert!(!outcome.status.success(), "{outcome:?}");
    assert!(messages.iter().all(|message| outcome.stderr.contains(message)), "{outcome:?}");
}

#[test]
fn a_stray_access_ends_the_process() {
    let stray = "is outside every allocation";
    assert_stops(isolated(), STRAY_WRITE, &[stray, "in kernel", "global_store_dword"]);
    assert_stops(isolated(), "x[0] = *(volatile unsigned*)4096;", &[stray, "access at 0x1000"]);
}

#[test]
fn an_unknown_instruction_ends_the_process() {
    let body = r#"asm volatile("v_cubeid_f32 v0, v0, v0, v0");"#;
    assert_stops(isolated(), body, &["unknown instruction `v_cubeid_f32"]);
}

#[test]
fn an_unknown_modifier_ends_the_process() {
    let body = r#"asm volatile("ds_write_b32 v0, v0 gds");"#;
    assert_stops(isolated(), body, &["unknown instruction `ds_write_b32 v0, v0 gds`"]);
}

#[test]
fn code_for_another_instruction_set_is_not_run() {
    assert_stops(isolated().gpus("gfx1030,wavefront=32"), "", &["cannot run code for gfx1030"]);
}

#[test]
fn a_reported_fault_is_an_error_from_rocm_7() {
    let child = isolated().options("report-faults");
    if test_support::rocm() >= Some(7) {
        child.run(|| assert_eq!(run(STRAY_WRITE).unwrap_err().kind(), ErrorKind::DeviceLost));
    } else {
        assert_stops(child, STRAY_WRITE, &["is outside every allocation"]);
    }
}

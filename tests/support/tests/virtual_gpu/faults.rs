use hip::{Device, ErrorKind, Grid};
use test_support::virtual_gpu::isolated;
use test_support::{Isolated, Outcome};

const STRAY_WRITE: &str = "x[1ull << 44] = 1;";

fn run(body: &str) -> hip::Result<Vec<u32>> {
    let source = format!(r#"extern "C" __global__ void kernel(unsigned* x) {{ {body} }}"#);
    crate::run(&source, Grid::linear(1, 1), &[0; 4])
}

#[track_caller]
fn assert_stops(child: Isolated, body: &str, messages: &[&str]) {
    assert_ends(child.outcome(|| drop(run(body))), messages);
}

#[track_caller]
fn assert_ends(outcome: Option<Outcome>, messages: &[&str]) {
    let Some(outcome) = outcome else { return };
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
fn a_kernel_reaches_only_its_own_gpus_allocations() {
    let stray = ["is outside every allocation"];
    let poke = |address: usize| drop(run(&format!("*(char*){address} = 1;")).unwrap());
    let allocate = |gpu: usize| {
        let mut block = std::ptr::null_mut();
        // SAFETY: the call writes one pointer.
        let allocate = || unsafe { hip::check("hipMalloc", hip::sys::hipMalloc(&mut block, 4096)) };
        Device::gpus().unwrap()[gpu].with_current(allocate).flatten().unwrap();
        block
    };
    isolated().run(|| poke(allocate(0) as usize + 4095));
    assert_ends(isolated().outcome(|| poke(allocate(0) as usize + 4096)), &stray);
    assert_ends(isolated().outcome(|| poke(allocate(1) as usize)), &stray);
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

use hip::{ErrorKind, Target};

use crate::target;

#[test]
fn names_that_are_new_to_us_are_accepted() {
    let future = target("gfx1490:newthing+");
    assert_eq!(future.processor(), "gfx1490");
    assert_eq!(future.version(), Some((14, 9, 0)));
    assert_eq!(future.feature("newthing"), Some(true));
    assert_eq!(future.generic(), None);
    assert!(future.runs(&target("gfx1490")));
    assert!(target("gfx14-generic").is_generic());
}

#[test]
fn spellings_of_one_target_are_equal() {
    for name in [
        "gfx90a:sramecc+:xnack-",
        "gfx90a:xnack-:sramecc+",
        " GFX90A:SRAMECC+:XNACK-\r\n",
        "amdgcn-amd-amdhsa--gfx90a:sramecc+:xnack-",
    ] {
        assert_eq!(target(name).to_string(), "gfx90a:sramecc+:xnack-");
    }
    let features = target("gfx90a:xnack-:sramecc+");
    assert!(features.features().eq([("sramecc", true), ("xnack", false)]));
}

#[test]
fn malformed_names_are_refused() {
    let long = format!("gfx9{}", "0".repeat(Target::MAX_LEN));
    for name in [
        "",
        "gfx",
        "sm_80",
        "native",
        "gfx90a:",
        "gfx90a:xnack",
        "gfx90a:+",
        "gfx90a:xnack+:xnack-",
        "gfx900,gfx906",
        "gfx900 -O0",
        "gfx9é0",
        "gfx900/../x",
        &long,
    ] {
        assert_eq!(name.parse::<Target>().expect_err(name).kind(), ErrorKind::InvalidArgument);
    }
}

#[test]
fn a_gpu_runs_code_for_its_processor_its_features_and_its_generic_target() {
    for (gpu, code, runs) in [
        ("gfx90a:sramecc+:xnack-", "gfx90a", true),
        ("gfx90a:sramecc+:xnack-", "gfx90a:xnack-", true),
        ("gfx90a:sramecc+:xnack-", "gfx90a:xnack+", false),
        ("gfx90a", "gfx90a:xnack-", false),
        ("gfx1031", "gfx1030", false),
        ("gfx1031", "gfx10-3-generic", true),
        ("gfx1010:xnack-", "gfx10-3-generic", false),
        ("gfx906:sramecc-:xnack-", "gfx9-generic:xnack-", true),
        ("gfx908", "gfx9-generic", false),
        ("gfx1250", "gfx12-generic", false),
        ("gfx11-generic", "gfx1100", false),
    ] {
        assert_eq!(target(gpu).runs(&target(code)), runs, "{code} on {gpu}");
    }
}

#[test]
fn families_share_an_instruction_set() {
    for (family, members) in [
        ("gfx8", "gfx801 gfx803 gfx810"),
        ("gfx9", "gfx900 gfx906 gfx90c gfx9-generic"),
        ("gfx908", "gfx908"),
        ("gfx90a", "gfx90a:xnack+"),
        ("gfx9-4", "gfx942 gfx950"),
        ("gfx10-1", "gfx1010 gfx1012"),
        ("gfx10-3", "gfx1030 gfx1036 gfx1037"),
        ("gfx11", "gfx1100 gfx1103 gfx1151 gfx1154"),
        ("gfx12", "gfx1200 gfx1201"),
        ("gfx12-5", "gfx1250"),
    ] {
        members.split(' ').for_each(|name| assert_eq!(target(name).family(), family, "{name}"));
    }
}

#[test]
fn versions_and_names_convert_both_ways() {
    for (name, version) in [("gfx803", (8, 0, 3)), ("gfx90a", (9, 0, 10)), ("gfx1151", (11, 5, 1))]
    {
        assert_eq!(target(name).version(), Some(version));
        assert_eq!(Target::from_version(version.0, version.1, version.2), Some(target(name)));
    }
    assert_eq!(target("gfx11-generic").version(), None);
    assert_eq!(Target::from_version(10, 30, 0), None);
}

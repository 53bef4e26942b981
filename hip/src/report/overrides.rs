//! `HSA_OVERRIDE_GFX_VERSION`, which makes the runtime take a GPU for another.

use std::env;

use super::remedies::unset;
use super::{Cause, Finding, Severity, system, topology};
use crate::{Properties, Target};

/// The plain variable. With `_N` after it, it applies to one node of the topology.
const VARIABLE: &str = "HSA_OVERRIDE_GFX_VERSION";

/// Set to 1, it lets a GPU be used as one of another family.
const CONSENT: &str = "HIP_RS_ALLOW_FOREIGN_OVERRIDE";

/// The name and value of each such variable.
pub(super) fn variables() -> Vec<(String, String)> {
    let is_override = |name: &str| match name.strip_prefix(VARIABLE) {
        Some("") => true,
        Some(rest) => rest.strip_prefix('_').is_some_and(|node| node.parse::<u32>().is_ok()),
        None => false,
    };
    let texts = env::vars_os().map(|(name, value)| (name.display().to_string(), value));
    let set = texts.filter(|(name, _)| is_override(name));
    set.map(|(name, value)| (name, value.display().to_string())).collect()
}

/// The variables as they would be typed.
pub(super) fn settings(variables: &[(String, String)]) -> String {
    let settings: Vec<_> =
        variables.iter().map(|(name, value)| format!("{name}={value}")).collect();
    settings.join(" ")
}

/// A GPU's architecture by the driver, if an override may have changed the runtime's answer.
pub(crate) fn real_target(gpu: &Properties) -> Option<Target> {
    let root = system::root();
    let nodes = (!variables().is_empty()).then(|| topology::nodes(root))?;
    nodes.into_iter().find(|node| Some(&node.pci_address) == gpu.pci_address.as_ref())?.target
}

/// Whether code for the reported architecture would run on a GPU that cannot understand it.
pub(crate) fn must_refuse(reported: &Target, real: &Target) -> bool {
    reported.family() != real.family() && env::var_os(CONSENT).is_none_or(|value| value != "1")
}

/// The runtime fails to start unless a value is three numbers.
pub(super) fn malformed() -> impl Iterator<Item = Finding> {
    let is_valid = |value: &str| {
        let numbers: Vec<_> = value.split('.').map(|n| n.trim_start().parse::<u8>()).collect();
        matches!(numbers[..], [Ok(..=63), Ok(_), Ok(_)])
    };
    variables().into_iter().filter(move |(_, value)| !is_valid(value)).map(|(name, value)| {
        let meant = value.parse::<Target>().ok().and_then(|target| target.version());
        let (major, minor, stepping) = meant.unwrap_or((10, 3, 0));
        Severity::Error.of(
            Cause::InvalidOverride,
            format!(
                "{name} is {value:?}, and the runtime does not start unless it is three numbers"
            ),
            format!(
                "{}, or write it as in `export {name}={major}.{minor}.{stepping}`",
                unset(&name)
            ),
        )
    })
}

/// What an override does to a GPU that the runtime lists.
pub(super) fn effect(gpu: &Properties, real: Option<&Target>) -> Option<Finding> {
    let variables = variables();
    let (reported, address) = (gpu.target.as_ref()?, gpu.pci_address.as_ref()?);
    if variables.is_empty() || real.is_some_and(|real| real.processor() == reported.processor()) {
        return None;
    }
    let (settings, shown) = (settings(&variables), reported.processor());
    let names: Vec<_> = variables.iter().map(|(name, _)| name.as_str()).collect();
    let unset = unset(&names.join(" "));
    let Some(real) = real else {
        return Some(Severity::Warning.of(
            Cause::Override,
            format!(
                "{settings} is set, and the driver does not say if {address} is a real {shown}"
            ),
            format!("{unset}, unless you know the GPU to be of the {} family", reported.family()),
        ));
    };

    let seen = format!("{settings} makes the {real} at {address} pass for a {shown}");
    if reported.family() == real.family() {
        let message = format!("{seen}, which is of the same family");
        return Some(Severity::Note.of(Cause::Override, message, format!("if in doubt, {unset}")));
    }
    let (severity, verdict) = match must_refuse(reported, real) {
        true => (Severity::Error, "so the GPU is not used".to_owned()),
        false => (Severity::Warning, format!("but {CONSENT} allows it")),
    };
    Some(severity.of(
        Cause::ForeignOverride,
        format!(
            "{seen}; another family's code gives wrong results or hangs the machine, {verdict}"
        ),
        format!("{unset}; the built-in GEMM and run-time compilation need no override"),
    ))
}

//! Compares the GPUs that the machine has with those that the runtime lists.

use std::env;

use hip_sys::{ErrorKind as Why, Version};

use super::Severity::{Error, Note};
use super::remedies::{remedy_for, unset};
use super::system::{Card, System};
use super::topology::Node;
use super::{Cause, Finding, driver, overrides};
use crate::device::Listing;

/// Every finding about GPUs, the most basic cause first.
pub(super) fn diagnose(system: &System, listing: Option<&Listing>) -> Vec<Finding> {
    let listed: Vec<_> = listing.into_iter().flat_map(Listing::properties).collect();
    let runtime = listing.map(|_| hip_sys::version());
    let version = runtime.clone().and_then(Result::ok);
    let mut findings = Vec::new();

    if listed.is_empty() && !system.may_have_gpu() {
        let is_present = |runtime: &Result<_, hip_sys::Error>| {
            runtime.as_ref().err().is_none_or(|error| error.kind() == Why::Disabled)
        };
        if runtime.as_ref().is_some_and(is_present) {
            findings.extend(hiding_all(system));
        }
        findings.push(no_gpu(runtime));
        return findings;
    }

    let is_listed =
        |address: &String| listed.iter().any(|gpu| gpu.pci_address.as_ref() == Some(address));
    let unlisted: Vec<_> =
        system.nodes.iter().filter(|node| !is_listed(&node.pci_address)).collect();
    if listed.is_empty() {
        findings.extend(match system.is_wsl {
            true => driver::wsl_bridge(version),
            false => driver::compute_device(system),
        });
    }
    findings.extend(unlisted.iter().filter_map(|node| driver::render_device(system, node)));
    let before_the_runtime = findings.len();
    if let Some(Err(error)) = &runtime {
        findings.extend(no_runtime(system, error));
    }
    if listed.is_empty() {
        findings.extend(overrides::malformed().chain(hiding_all(system)));
    } else if !unlisted.is_empty() {
        findings.extend(hiding_some());
    }
    let is_unexplained = findings.is_empty();

    let is_left_out =
        |card: &&Card| system.node_at(&card.pci_address).is_none() && !is_listed(&card.pci_address);
    let left_out = system.cards.iter().filter(is_left_out);
    let left_out: Vec<_> =
        left_out.filter_map(|card| driver::card_without_node(system, card)).collect();
    if let Some((listing, version)) = listing.zip(version) {
        let (old, new): (Vec<_>, Vec<_>) =
            unlisted.iter().partition(|node| dropped(node, version).is_some());
        if is_unexplained {
            let has_no_clue = listed.is_empty() && unlisted.is_empty() && left_out.is_empty();
            let nodes = new.into_iter().map(Some).chain(has_no_clue.then_some(None));
            findings.extend(nodes.map(|node| not_listed(node, version, listing)));
        }
        findings.extend(old.into_iter().filter_map(|node| dropped(node, version)));
    }
    for gpu in &listed {
        let node = gpu.pci_address.as_deref().and_then(|address| system.node_at(address));
        findings.extend(overrides::effect(gpu, node.and_then(|node| node.target.as_ref())));
    }
    // A card that the driver left out is the cause only if it offers no other.
    let place = if system.nodes.is_empty() { before_the_runtime } else { findings.len() };
    findings.splice(place..place, left_out);

    findings.sort_by_key(|finding| finding.severity);
    findings
}

fn no_gpu(runtime: Option<Result<Version, hip_sys::Error>>) -> Finding {
    let message = match runtime {
        Some(Err(error)) if error.kind() != Why::Disabled => {
            format!("this machine has no AMD GPU, and {error}")
        }
        _ => "this machine has no AMD GPU".to_owned(),
    };
    let remedy = "the host device needs no GPU and no ROCm; if there is a card, `lspci -d 1002:` must list it";
    Note.of(Cause::NoGpu, message, remedy)
}

fn no_runtime(system: &System, error: &hip_sys::Error) -> Option<Finding> {
    let cause = match error.kind() {
        Why::Disabled => return None,
        Why::UnsupportedVersion => Cause::UnsupportedRuntime,
        _ => Cause::NoRuntime,
    };
    // Where the hardware cannot be seen, no runtime most often means no AMD GPU.
    let is_needless =
        error.kind() == Why::NotFound && system.cards.is_empty() && system.nodes.is_empty();
    let severity = if is_needless { Note } else { Error };
    Some(severity.of(cause, error.to_string(), remedy_for(error)))
}

/// The variables that choose among GPUs, in the order that they apply.
fn filters() -> impl Iterator<Item = (&'static str, String)> {
    let get = |name| Some((name, env::var_os(name)?.display().to_string()));
    let hip = get("HIP_VISIBLE_DEVICES").or_else(|| get("CUDA_VISIBLE_DEVICES"));
    // Windows has no ROCr.
    get("ROCR_VISIBLE_DEVICES").filter(|_| !cfg!(windows)).into_iter().chain(hip)
}

fn filter_remedy(name: &str) -> String {
    match name {
        "CUDA_VISIBLE_DEVICES" => {
            format!(
                "set HIP_VISIBLE_DEVICES, which overrides it for AMD's GPUs, or {}",
                unset(name)
            )
        }
        _ => unset(name),
    }
}

/// The first variable that leaves nothing. Each is read up to its first bad entry.
fn hiding_all(system: &System) -> Option<Finding> {
    let mut count = system.nodes.len().max(1);
    let (name, value) = filters().find(|(name, value)| {
        // ROCr forgives spaces and lower case, and HIP takes a number only as it would print it.
        let is_lenient = *name == "ROCR_VISIBLE_DEVICES";
        let is_valid = |entry: &&str| {
            let entry = if is_lenient { entry.trim().to_uppercase() } else { (*entry).to_owned() };
            match entry.strip_prefix("GPU-") {
                // NVIDIA's identifiers are longer, and have dashes.
                Some(id) => id.bytes().all(|digit| digit.is_ascii_hexdigit()),
                None => entry.parse().is_ok_and(|index: usize| {
                    index < count && (is_lenient || index.to_string() == entry)
                }),
            }
        };
        count = value.split(',').take_while(is_valid).count();
        count == 0
    })?;
    let message = format!("{name} is {value:?}, which hides every AMD GPU");
    Some(Error.of(Cause::Hidden, message, filter_remedy(name)))
}

fn hiding_some() -> impl Iterator<Item = Finding> {
    filters().map(|(name, value)| {
        let message = format!("{name} is {value:?}, and HIP shows only the GPUs that it names");
        Note.of(Cause::Hidden, message, filter_remedy(name))
    })
}

fn dropped(node: &Node, runtime: Version) -> Option<Finding> {
    let target = node.target.as_ref().filter(|target| target.family() == "gfx8")?;
    (runtime.major >= 7).then(|| {
        Error.of(
            Cause::DroppedByRuntime,
            format!(
                "the GPU at {} is a {target}, which ROCm 7 no longer supports",
                node.pci_address
            ),
            "install ROCm 6.4 or earlier, and name it with `export ROCM_PATH=/opt/rocm-6.4.0`",
        )
    })
}

fn not_listed(node: Option<&Node>, runtime: Version, listing: &Listing) -> Finding {
    let mut message = match node {
        Some(Node { pci_address, target, .. }) => {
            let gpu = target.as_ref().map_or("GPU", |target| target.as_str());
            format!("HIP {runtime} does not list the {gpu} at {pci_address}")
        }
        None => format!("HIP {runtime} lists no GPU"),
    };
    if let Some(failure) = &listing.failure {
        message += &format!(": {}", failure.message());
    }
    let variables = overrides::variables();
    let remedy = if let Some((name, _)) = variables.first() {
        format!(
            "{} may name a GPU that it does not know: {}",
            overrides::settings(&variables),
            unset(name)
        )
    } else if let Some((name, value)) = filters().find(|(_, value)| value.contains("GPU-")) {
        format!("{name} is {value:?}, which may name no GPU here: {}", filter_remedy(name))
    } else if cfg!(windows) {
        "install AMD's current display driver; `set AMD_LOG_LEVEL=3` makes HIP say more".to_owned()
    } else {
        "a new GPU needs a newer ROCm; `export AMD_LOG_LEVEL=3` makes HIP say more".to_owned()
    };
    Error.of(Cause::NotListed, message, remedy)
}

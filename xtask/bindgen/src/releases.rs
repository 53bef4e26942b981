//! Works out the oldest release on which each function may be called.

use std::collections::BTreeMap;

use anyhow::{Result, anyhow, ensure};

use crate::abi::Comparison;
use crate::api::{Api, Item, Type};

/// A ROCm release, as major and minor.
pub type Release = (u32, u32);

/// These return a `hipMemoryType` through `void*`, where no comparison of headers can see it.
const UNTYPED_MEMORY_TYPE: [&str; 2] = ["hipPointerGetAttribute", "hipDrvPointerGetAttributes"];

/// Why a function is refused on old runtimes.
pub struct Limit {
    pub since: Release,
    /// What is different before that; `None` if the function is only missing.
    pub difference: Option<String>,
}

/// The limit of each function that has one. `older` is newest first.
pub fn limits(
    (release, ours): &(Release, Api),
    older: &[(Release, Api)],
) -> BTreeMap<String, Limit> {
    let limit = |name: &str, signature| {
        let mut agreed = *release;
        for (release, theirs) in older {
            let difference = match theirs.items.get(name) {
                Some(_) if release.0 < 6 && UNTYPED_MEMORY_TYPE.contains(&name) => {
                    Some("memory types have other values".to_owned())
                }
                Some(Item::Function(other)) => {
                    match (Comparison { ours, theirs }).signatures(signature, other) {
                        Ok(()) => {
                            agreed = *release;
                            continue;
                        }
                        Err(difference) => Some(difference),
                    }
                }
                _ if name.starts_with("rocblas")
                    && !theirs.items.contains_key("rocblas_status") =>
                {
                    continue;
                }
                _ => None,
            };
            // A change between two majors came with the newer one's first release.
            let since = if release.0 < agreed.0 { (agreed.0, 0) } else { agreed };
            return Some(Limit { since, difference });
        }
        None
    };
    ours.functions()
        .filter_map(|(name, signature)| Some((name.to_owned(), limit(name, signature)?)))
        .collect()
}

/// Checks what hip-sys's adapter assumes: HIP 5 fills the struct that is now called `R0000`.
pub fn check_old_properties(ours: &Api, theirs: &Api) -> Result<()> {
    let named = |name: &str| Type::Named(name.to_owned());
    Comparison { ours, theirs }
        .types(&named("hipDeviceProp_tR0000"), &named("hipDeviceProp_t"))
        .map_err(|difference| anyhow!("HIP 5's device properties: {difference}"))
}

/// Checks that the bindings are also right for a target whose compiler read the headers as `theirs`.
pub fn check_portable(ours: &Api, theirs: &Api, target: &str) -> Result<()> {
    ensure!(ours.layouts == theirs.layouts, "records are laid out differently on {target}");
    for (name, signature) in ours.functions() {
        let Some(Item::Function(other)) = theirs.items.get(name) else {
            return Err(anyhow!("{name} is missing on {target}"));
        };
        Comparison { ours, theirs }
            .signatures(signature, other)
            .map_err(|difference| anyhow!("{name} on {target}: {difference}"))?;
    }
    Ok(())
}

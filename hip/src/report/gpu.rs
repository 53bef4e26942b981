//! The GPUs in a report.

use std::fmt;

use super::system::System;
use crate::device::Listing;
use crate::{Device, Properties, Target};

/// One AMD GPU, usable or not.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GpuReport {
    /// The PCI address, such as `0000:03:00.0`.
    pub pci_address: String,
    /// The architecture by the kernel driver, which no override changes. Only Linux tells it.
    pub real_target: Option<Target>,
    /// What the runtime says, if it lists this GPU.
    pub properties: Option<Properties>,
    /// The device, if it can be used.
    pub device: Option<Device>,
    /// Whether [`Device::best`] takes it.
    pub is_best: bool,
}

pub(super) fn all(system: &System, listing: Option<&Listing>) -> Vec<GpuReport> {
    let at = |address: &str| GpuReport {
        pci_address: address.to_owned(),
        real_target: system.node_at(address).and_then(|node| node.target.clone()),
        properties: None,
        device: None,
        is_best: false,
    };
    let mut gpus = Vec::new();
    if let Some(listing) = listing {
        gpus.extend(listing.properties().map(|properties| {
            let device = listing.usable.iter().copied().find(|gpu| gpu.properties() == properties);
            GpuReport {
                properties: Some(properties.clone()),
                device,
                is_best: device.is_some() && device == listing.best(),
                ..at(properties.pci_address.as_deref().unwrap_or_default())
            }
        }));
    }
    let nodes = system.nodes.iter().map(|node| &node.pci_address);
    for address in nodes.chain(system.cards.iter().map(|card| &card.pci_address)) {
        if gpus.iter().all(|gpu| gpu.pci_address != *address) {
            gpus.push(at(address));
        }
    }
    gpus
}

impl fmt::Display for GpuReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:", self.pci_address)?;
        if let Some(Properties { name, target: Some(target), total_memory, .. }) = &self.properties
        {
            write!(f, " {name}, {target}, {} MiB,", total_memory >> 20)?;
        }
        if let Some(real) = &self.real_target {
            write!(f, " {real} by the driver,")?;
        }
        f.write_str(match (self.device, self.is_best) {
            (None, _) => " not usable",
            (Some(_), false) => " usable",
            (Some(_), true) => " the best",
        })
    }
}

//! The machine code for one target.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use hip_sys::Version;

use super::bytes::Bytes;
use super::header::Header;
use super::layout::{Layout, Object};
use super::metadata::Metadata;
use super::names::{ALIAS_PREFIX, Aliases};
use super::{GlobalInfo, KernelInfo, damaged};
use crate::{Error, ErrorKind, Result, Target};

const DESCRIPTOR_SUFFIX: &[u8] = b".kd";
const MANAGED_SUFFIX: &str = ".managed";
const DESCRIPTOR_SIZE: usize = 64;

/// A checked ELF file, which is what the runtime is given.
pub(crate) struct Image {
    pub(super) bytes: Bytes,
    aliases: Aliases,
    is_stripped: bool,
    pub has_managed_variables: bool,
    pub target: Target,
    /// The version of the code object format.
    pub version: u32,
    /// Sorted by name.
    pub kernels: Vec<KernelInfo>,
    /// Sorted by name.
    pub globals: Vec<GlobalInfo>,
}

impl Image {
    pub(super) fn parse(bytes: Bytes) -> Result<Self> {
        let header = Header::parse(&bytes)?;
        let layout = Layout::check(header.raw, &bytes)?;
        let objects = layout.objects()?;
        let metadata = Metadata::parse(&layout.metadata()?)?;
        let target = header.target(metadata.target.as_ref())?;
        let kernels = kernels(metadata.kernels, &objects, &layout.instructions())?;
        let (version, globals) = (header.version, globals(&objects));
        let aliases = aliases(&objects, &layout.pointers);
        let is_stripped = layout.is_stripped();
        let has_managed_variables =
            objects.iter().any(|object| object.name.ends_with(MANAGED_SUFFIX.as_bytes()));
        Ok(Self {
            bytes,
            aliases,
            is_stripped,
            has_managed_variables,
            target,
            version,
            kernels,
            globals,
        })
    }

    /// The file, aligned to eight bytes.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Finds a kernel by its symbol, its C++ name or an instantiation that was asked for.
    pub fn kernel(&self, name: &str) -> Result<&KernelInfo> {
        self.aliases.find("kernel", name, &self.kernels, |kernel| &kernel.name)
    }

    /// Finds a variable, by the same names as a kernel.
    pub fn global(&self, name: &str) -> Result<&GlobalInfo> {
        self.aliases.find("variable", name, &self.globals, |global| &global.name)
    }

    /// Refuses what this release of HIP cannot load. One that is newer than any known here answers
    /// for itself.
    pub(super) fn check_suits(&self, gpu: &Target, runtime: Version) -> Result<()> {
        let Version { major, minor, .. } = runtime;
        let is_known = match self.version {
            ..=5 => true,
            6 => (major, minor) >= (6, 4),
            _ => (major, minor) > (7, 2),
        };
        let (fault, remedy) = if !is_known {
            let options = format!("--offload-arch={} -mcode-object-version=5", gpu.processor());
            let fault = format!("is a version {} code object, which is too new for", self.version);
            (fault, format!("compile with {options}"))
        } else if self.is_stripped && (major, minor) < (7, 2) {
            ("has no .strtab section, which crashes".to_owned(), "do not strip it".to_owned())
        } else {
            return Ok(());
        };
        let message = format!("the code for {} {fault} HIP {major}.{minor}", self.target);
        Err(Error::new(ErrorKind::IncompatibleCode, message)
            .with_remedy(format!("{remedy}, or install a newer ROCm")))
    }
}

fn kernels(
    described: Vec<(KernelInfo, &str)>,
    objects: &[Object<'_>],
    instructions: &Range<u64>,
) -> Result<Vec<KernelInfo>> {
    for descriptor in objects.iter().filter(|object| object.name.ends_with(DESCRIPTOR_SUFFIX)) {
        if !entry_point(descriptor).is_some_and(|entry| instructions.contains(&entry)) {
            let name = descriptor.name.escape_ascii();
            return Err(damaged(format!("the descriptor {name} does not lead to any code")));
        }
    }

    let mut kernels = Vec::with_capacity(described.len());
    for (kernel, symbol) in described {
        let symbol = symbol.as_bytes();
        let is_defined = objects.binary_search_by_key(&symbol, |object| object.name).is_ok();
        if !is_defined || !symbol.ends_with(DESCRIPTOR_SUFFIX) {
            return Err(damaged(format!("the kernel {:?} has no descriptor", kernel.name)));
        }
        kernels.push(kernel);
    }
    kernels.sort_unstable_by(|a, b| a.name.cmp(&b.name));
    // A kernel that several linked files define is described once by each.
    kernels.dedup();
    match kernels.windows(2).find(|pair| pair[0].name == pair[1].name) {
        Some(pair) => Err(damaged(format!("two kernels are named {:?}", pair[0].name))),
        None => Ok(kernels),
    }
}

/// The address of a kernel's first instruction, which its descriptor gives as a distance.
fn entry_point(descriptor: &Object<'_>) -> Option<u64> {
    let fields = descriptor.contents.get(..DESCRIPTOR_SIZE)?;
    let distance = i64::from_le_bytes(*fields[16..].first_chunk()?);
    descriptor.address.checked_add_signed(distance)
}

fn globals(objects: &[Object<'_>]) -> Vec<GlobalInfo> {
    let mut globals = BTreeMap::new();
    for object in objects {
        let Ok(name) = str::from_utf8(object.name) else { continue };
        let is_bookkeeping =
            [ALIAS_PREFIX, "__hip_cuid_", "__amdgcn_name_expr_"].map(|part| name.contains(part));
        if object.name.ends_with(DESCRIPTOR_SUFFIX) || is_bookkeeping.contains(&true) {
            continue;
        }
        // A managed `x` is a pointer, and the variable itself is `x.managed`, which sorts later.
        let name = name.strip_suffix(MANAGED_SUFFIX).unwrap_or(name);
        // A `__constant__` lies in a read-only section, yet exists to be set by the host.
        let (size, writable) = (object.size as usize, true);
        globals.insert(name, GlobalInfo { name: name.to_owned(), size, writable });
    }
    globals.into_values().collect()
}

fn aliases(objects: &[Object<'_>], pointers: &BTreeMap<u64, u64>) -> Aliases {
    let is_alias = |object: &&Object<'_>| object.name.starts_with(ALIAS_PREFIX.as_bytes());
    let mut aliases = objects.iter().filter(is_alias).peekable();
    if aliases.peek().is_none() {
        return Aliases::default();
    }
    // A kernel's address is that of its first instruction.
    let symbol = |object: &Object<'_>| match object.name.strip_suffix(DESCRIPTOR_SUFFIX) {
        Some(kernel) => Some((entry_point(object)?, Arc::from(String::from_utf8_lossy(kernel)))),
        None => Some((object.address, Arc::from(String::from_utf8_lossy(object.name)))),
    };
    let symbols: BTreeMap<u64, Arc<str>> = objects.iter().filter_map(symbol).collect();
    let resolved = aliases.filter_map(|alias| {
        let symbol = symbols.get(pointers.get(&alias.address)?)?;
        Some((String::from_utf8_lossy(alias.name).into_owned(), Arc::clone(symbol)))
    });
    Aliases(resolved.collect())
}

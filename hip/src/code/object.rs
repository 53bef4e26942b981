//! The public face of a file of GPU code.

use std::fmt;
use std::sync::Arc;

use hip_sys::Version;

use super::bytes::Bytes;
use super::{GlobalInfo, Image, KernelInfo, Target, bundle, check_size};
use crate::{Error, ErrorKind, Result};

/// Compiled kernels, for one GPU architecture or for several.
///
/// It comes from `hipcc --genco` or a [`Program`](crate::Program). Reading one needs no GPU and no
/// ROCm, and cloning one is cheap.
///
/// ```no_run
/// let code = hip::CodeObject::parse(&std::fs::read("kernels.co")?)?;
/// for kernel in code.kernels() {
///     println!("{} takes {} arguments", kernel.name, kernel.params.len());
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct CodeObject {
    file: Bytes,
    /// Never empty.
    images: Arc<[Arc<Image>]>,
}

impl CodeObject {
    /// The largest file that is accepted, in bytes, before and after decompression: 2 GiB.
    pub const MAX_SIZE: u64 = 1 << 31;

    /// Reads an ELF code object, an offload bundle or a compressed bundle.
    ///
    /// AMD's loader trusts the offsets in a file and crashes on wrong ones, so all of them are
    /// checked here. The instructions are not. The runtime is later given one bare ELF file, so
    /// every kind of bundle works with every release of ROCm.
    ///
    /// # Errors
    ///
    /// [`InvalidCode`](ErrorKind::InvalidCode) if the file is of another kind, cut short,
    /// damaged or larger than [`MAX_SIZE`](Self::MAX_SIZE), and
    /// [`IncompatibleCode`](ErrorKind::IncompatibleCode) if it is older than version 4.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        check_size(bytes.len() as u64)?;
        let file = Bytes::copied(bytes)?;
        let is_compressed = file.starts_with(bundle::COMPRESSED_MAGIC);
        let contents = if is_compressed { bundle::decompress(&file)? } else { file.clone() };
        let image = |bytes| Image::parse(bytes).map(Arc::new);
        let images = if contents.starts_with(bundle::MAGIC) {
            let entries = bundle::entries(&contents)?.into_iter();
            entries.map(|range| image(contents.part(range)?)).collect::<Result<_>>()?
        } else {
            Arc::from([image(contents)?])
        };
        Ok(Self { file, images })
    }

    /// The bytes that it was read from, to save and [`parse`](Self::parse) later.
    pub fn as_bytes(&self) -> &[u8] {
        &self.file
    }

    /// The architectures that it holds code for. There is at least one.
    pub fn targets(&self) -> impl ExactSizeIterator<Item = &Target> {
        self.images.iter().map(|image| &image.target)
    }

    /// The version of the code object format, for the first target.
    pub fn version(&self) -> u32 {
        self.images[0].version
    }

    /// The kernels of the first target, sorted by name. [`select`](Self::select) gives another's.
    pub fn kernels(&self) -> &[KernelInfo] {
        &self.images[0].kernels
    }

    /// The variables of the first target, sorted by name.
    pub fn globals(&self) -> &[GlobalInfo] {
        &self.images[0].globals
    }

    /// Finds a kernel of the first target.
    ///
    /// The name is its symbol, its C++ name if that is not overloaded (`physics::step`), or an
    /// instantiation from [`Program::instantiate`](crate::Program::instantiate) (`scale<float>`).
    ///
    /// # Errors
    ///
    /// [`NotFound`](ErrorKind::NotFound), which lists the kernels that there are.
    pub fn kernel(&self, name: &str) -> Result<&KernelInfo> {
        self.images[0].kernel(name)
    }

    /// Finds a variable of the first target, by the same names as a [`kernel`](Self::kernel).
    ///
    /// # Errors
    ///
    /// [`NotFound`](ErrorKind::NotFound), which lists the variables that there are.
    pub fn global(&self, name: &str) -> Result<&GlobalInfo> {
        self.images[0].global(name)
    }

    /// The part that suits a GPU best, as a bare ELF file: code for its processor before generic
    /// code, and code for its features before code for any.
    ///
    /// # Errors
    ///
    /// [`IncompatibleCode`](ErrorKind::IncompatibleCode) if the GPU runs no part.
    pub fn select(&self, gpu: &Target) -> Result<Self> {
        Ok(Self::of(self.candidates(gpu)?[0]))
    }

    /// The code for each target in turn, as bare ELF files.
    pub fn parts(&self) -> impl ExactSizeIterator<Item = Self> {
        self.images.iter().map(Self::of)
    }

    fn of(image: &Arc<Image>) -> Self {
        Self { file: image.bytes.clone(), images: Arc::from([Arc::clone(image)]) }
    }

    /// The target whose code a [`Module`](crate::Module) would load, on this GPU and release of HIP.
    ///
    /// # Errors
    ///
    /// [`IncompatibleCode`](ErrorKind::IncompatibleCode) if all of the code is for other GPUs, or
    /// this release cannot load it.
    pub fn target_for(&self, gpu: &Target, runtime: Version) -> Result<Target> {
        Ok(self.image_for(gpu, runtime)?.target.clone())
    }

    /// The best part for a GPU that this release of HIP can load.
    pub(crate) fn image_for(&self, gpu: &Target, runtime: Version) -> Result<Arc<Image>> {
        let candidates = self.candidates(gpu)?;
        let suitable = candidates.iter().find(|image| image.check_suits(gpu, runtime).is_ok());
        let image = suitable.unwrap_or(&candidates[0]);
        image.check_suits(gpu, runtime).map(|()| Arc::clone(image))
    }

    /// The parts that a GPU runs, best first. Never empty.
    fn candidates(&self, gpu: &Target) -> Result<Vec<&Arc<Image>>> {
        let mut images: Vec<_> = self.images.iter().filter(|i| gpu.runs(&i.target)).collect();
        images.sort_by_key(|image| {
            (image.target.is_generic(), std::cmp::Reverse(image.target.features().count()))
        });
        if images.is_empty() {
            let held = self.targets().map(Target::as_str).collect::<Vec<_>>().join(", ");
            let message = format!("the code object is for {held}, and the GPU is {gpu}");
            return Err(Error::new(ErrorKind::IncompatibleCode, message)
                .with_remedy(format!("compile with --offload-arch={}", gpu.processor())));
        }
        Ok(images)
    }
}

impl fmt::Debug for CodeObject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CodeObject")
            .field("targets", &self.targets().collect::<Vec<_>>())
            .field("kernels", &self.kernels().len())
            .field("bytes", &self.images.iter().map(|image| image.bytes().len()).sum::<usize>())
            .finish()
    }
}

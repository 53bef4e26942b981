//! Both platforms' rules, on made-up folders of files that are never opened as libraries.

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::imports::imported_dlls;
use super::{Installs, Machine, Platform, Request};
use crate::{Library, Outcome, Version};

struct Tree {
    root: TempDir,
    machine: Machine,
}

impl Tree {
    fn new(platform: Platform) -> Self {
        let root = TempDir::new().unwrap();
        let machine = Machine {
            platform,
            root: root.path().to_owned(),
            variables: Vec::new(),
            request: Request::default(),
            loader_path: Vec::new(),
            loaded_libraries: Vec::new(),
        };
        let tree = Self { root, machine };
        match platform {
            Platform::Linux => tree,
            Platform::Windows => tree.set("SYSTEMROOT", "Windows").set("ProgramFiles", "Programs"),
        }
    }

    fn path(&self, path: &str) -> PathBuf {
        self.root.path().join(path)
    }

    fn write(self, path: &str, bytes: &[u8]) -> Self {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
        self
    }

    /// Adds empty files, whose `names` are separated by spaces.
    fn with(self, folder: &str, names: &str) -> Self {
        names.split(' ').fold(self, |tree, name| tree.write(&format!("{folder}/{name}"), b""))
    }

    /// Adds a complete ROCm 6 for Linux.
    fn with_rocm_6(self, folder: &str, minor: u32) -> Self {
        let comgr = if minor < 4 { 2 } else { 3 };
        let names = format!("libamdhip64.so.6.{minor}.1 libamd_comgr.so.{comgr} librocblas.so.4");
        self.with(folder, &names)
    }

    /// Adds a complete Windows SDK.
    fn with_sdk(self, folder: &str, release: &str, runtime: &str) -> Self {
        self.with(folder, &format!("{runtime} hiprtc{release}.dll amd_comgr{release}.dll"))
            .write(&format!("{folder}/rocblas.dll"), &dll(&["KERNEL32.dll", runtime]))
    }

    fn set(mut self, name: &str, path: &str) -> Self {
        self.machine.variables.push((name.into(), self.path(path).into()));
        self
    }

    fn short(&self, path: &Path) -> String {
        path.strip_prefix(self.root.path()).unwrap().to_str().unwrap().replace('\\', "/")
    }

    /// The runtimes that would be tried, in order.
    fn runtimes(&self) -> Vec<String> {
        let runtimes = Installs::of(&self.machine).runtimes().into_iter();
        let usable = runtimes.filter(|runtime| runtime.file.refusal.is_none());
        usable.map(|runtime| self.short(&runtime.file.path)).collect()
    }

    fn runtime_folders(&self) -> Vec<String> {
        self.runtimes().iter().map(|path| path.rsplit_once('/').unwrap().0.to_owned()).collect()
    }

    /// The files of `library` that would be tried with the first runtime.
    fn companions(&self, library: Library) -> Vec<String> {
        let installs = Installs::of(&self.machine);
        let files = installs.companions(library, &installs.runtimes()[0], &[]).into_iter();
        files.filter(|file| file.refusal.is_none()).map(|file| self.short(&file.path)).collect()
    }
}

/// A PE32+ file with one section, which holds nothing but an import table.
fn dll(imports: &[&str]) -> Vec<u8> {
    const ADDRESS: usize = 0x1000;
    const OFFSET: usize = 0x200;
    let mut bytes = vec![0; 0x600];
    let mut put = |at: usize, data: &[u8]| bytes[at..][..data.len()].copy_from_slice(data);
    let words = [(0x3c, 0x40), (0x46, 1), (0x54, 240), (0x58, 0x20b), (0x58 + 120, ADDRESS)];
    let section = [(0x148 + 12, ADDRESS), (0x148 + 16, 0x400), (0x148 + 20, OFFSET)];
    put(0x40, b"PE");
    for (at, value) in words.into_iter().chain(section) {
        put(at, &(value as u32).to_le_bytes());
    }
    for (index, name) in imports.iter().enumerate() {
        let place = 0x100 + index * 0x40;
        put(OFFSET + index * 20 + 12, &((ADDRESS + place) as u32).to_le_bytes());
        put(OFFSET + place, name.as_bytes());
    }
    bytes
}

#[test]
fn names_give_their_versions() {
    let cases: [(_, _, _, Option<&[u32]>); 13] = [
        (Platform::Linux, "hiprtc", "libhiprtc.so", Some(&[])),
        (Platform::Linux, "hiprtc", "libhiprtc.so.6.4.43484", Some(&[6, 4, 43484])),
        (Platform::Linux, "hiprtc", "libhiprtc.so.7.1.2-4ae2e1f", Some(&[7, 1, 2])),
        (Platform::Linux, "hiprtc", "libhiprtc-builtins.so.6", None),
        (Platform::Linux, "hiprtc", "libhiprtc.so.6.debug", None),
        (Platform::Linux, "hiprtc", "libhiprtc.so.99999999999", None),
        (Platform::Windows, "hiprtc", "HIPRTC0714.DLL", Some(&[7, 14])),
        (Platform::Windows, "hiprtc", "hiprtc-builtins0604.dll", None),
        (Platform::Windows, "hiprtc", "hiprtcéé.dll", None),
        (Platform::Windows, "amdhip64", "amdhip64_6.dll", Some(&[6])),
        (Platform::Windows, "amd_comgr", "amd_comgr32.dll", None),
        (Platform::Windows, "hipblaslt", "libhipblaslt.dll", Some(&[])),
        (Platform::Windows, "MIOpen", "MIOpen.dll", Some(&[])),
    ];
    for (platform, stem, name, numbers) in cases {
        assert_eq!(platform.numbers(stem, name).as_deref(), numbers, "{name}");
    }
}

#[test]
fn every_linux_layout_is_found() {
    let multiarch = format!("usr/lib/{}-linux-gnu", std::env::consts::ARCH);
    let folders = [
        "opt/rocm/lib",
        "opt/rocm-7.2.0/lib",
        "opt/rocm/core/lib",
        "opt/rocm/core-7.14/lib",
        &multiarch,
        "usr/lib64",
        "usr/local/lib",
        "conda/lib",
        "conda/lib/python3.12/site-packages/torch/lib",
        "venv/lib/python3.13/site-packages/_rocm_sdk_core/lib",
        "home/.local/lib/python3.9/site-packages/_rocm_sdk_devel/lib",
    ];
    for folder in folders {
        let tree = Tree::new(Platform::Linux).with(folder, "libamdhip64.so.7");
        let tree = tree.set("CONDA_PREFIX", "conda").set("VIRTUAL_ENV", "venv").set("HOME", "home");
        assert_eq!(tree.runtime_folders(), [folder]);
    }
}

#[test]
#[cfg(unix)]
fn the_loaders_cache_names_more_folders() {
    let tree = Tree::new(Platform::Linux).with("site/rocm", "libamdhip64.so.6");
    let entry = tree.path("site/rocm/libamdhip64.so.6");
    let cache = format!("glibc-ld.so.cache1.1\0\x01\0/lib/libc.so.6\0{}\0", entry.display());
    assert_eq!(tree.write("etc/ld.so.cache", cache.as_bytes()).runtime_folders(), ["site/rocm"]);
}

#[test]
fn chosen_places_keep_their_order_and_beat_newer_installs() {
    let order = ["app", "rocm/lib", "hip/lib", "ld", "opt/rocm/lib"];
    let tree = order[..4]
        .iter()
        .fold(Tree::new(Platform::Linux), |tree, folder| tree.with(folder, "libamdhip64.so.5"));
    let mut tree = tree.with_rocm_6(order[4], 4).set("HIP_PATH", "hip").set("ROCM_PATH", "rocm");
    tree.machine.request.folders.push(tree.path("app"));
    tree.machine.loader_path.push(tree.path("ld"));
    assert_eq!(tree.runtime_folders(), order);
    tree.machine.request.exclusive = true;
    assert_eq!(tree.runtime_folders(), ["app"]);
}

#[test]
fn among_the_rest_the_newest_complete_install_wins() {
    let mut tree = Tree::new(Platform::Linux)
        .with_rocm_6("opt/rocm-6.9/lib", 9)
        .with_rocm_6("opt/rocm-6.10/lib", 10)
        .with("opt/rocm-7.2/lib", "libamdhip64.so.7.2.1 libamd_comgr.so.3 librocblas.so.4")
        .with("usr/lib64", "libamdhip64.so.5 libamd_comgr.so.2 librocblas.so.0");
    // The loader lists its default folders too.
    tree.machine.loader_path.push(tree.path("usr/lib64"));
    let order = ["opt/rocm-6.10/lib", "opt/rocm-6.9/lib", "usr/lib64", "opt/rocm-7.2/lib"];
    assert_eq!(tree.runtime_folders(), order);
    assert_eq!(tree.companions(Library::Rocblas)[0], "opt/rocm-6.10/lib/librocblas.so.4");
}

#[test]
#[cfg(unix)]
fn a_file_with_several_names_is_tried_once_by_its_soname() {
    let tree = Tree::new(Platform::Linux).with_rocm_6("opt/rocm-6.4.1/lib", 4);
    let link = |target, path| std::os::unix::fs::symlink(target, tree.path(path)).unwrap();
    link("rocm-6.4.1", "opt/rocm");
    link("libamdhip64.so.6.4.1", "opt/rocm/lib/libamdhip64.so.6");
    link("libamdhip64.so.6", "opt/rocm/lib/libamdhip64.so");
    link("removed", "opt/rocm/lib/libamdhip64.so.7");
    assert_eq!(tree.runtimes(), ["opt/rocm/lib/libamdhip64.so.6"]);
}

#[test]
fn amds_wheels_are_one_install() {
    let packages = "venv/lib/python3.12/site-packages";
    let rocblas = format!("{packages}/_rocm_sdk_libraries_gfx110X/lib");
    let tree = Tree::new(Platform::Linux)
        .with(&format!("{packages}/_rocm_sdk_core/lib"), "libamdhip64.so.7 libhiprtc.so.7")
        .with(&rocblas, "librocblas.so.5")
        .with("opt/rocm/lib", "librocblas.so.5.9")
        .set("VIRTUAL_ENV", "venv");
    assert_eq!(tree.companions(Library::Rocblas)[0], format!("{rocblas}/librocblas.so.5"));
}

#[test]
fn a_name_of_unknown_abi_is_refused_unopened() {
    let tree = Tree::new(Platform::Linux)
        .with("opt/rocm/lib", "libamdhip64.so.5.1.50100 libamdhip64.so.8");
    let runtimes = Installs::of(&tree.machine).runtimes().into_iter();
    let mut refusals: Vec<_> = runtimes.map(|runtime| runtime.file.refusal).collect();
    refusals.sort_by_key(|refusal| format!("{refusal:?}"));
    let expected = [Version::new(5, 1, 50100), Version::new(8, 0, 0)];
    assert_eq!(refusals, expected.map(|version| Some(Outcome::Unsupported(version))));
}

#[test]
fn every_windows_layout_is_found() {
    let folders = [
        "Programs/AMD/ROCm/6.2/bin",
        "sdk/bin",
        "on path",
        "Windows/System32",
        "conda/Library/bin",
        "venv/Lib/site-packages/_rocm_sdk_core/bin",
    ];
    for folder in folders {
        let tree = Tree::new(Platform::Windows).with(folder, "amdhip64_6.dll");
        let tree = tree.set("Hip_Path_62", "sdk").set("Path", "on path");
        let tree = tree.set("CONDA_PREFIX", "conda").set("VIRTUAL_ENV", "venv");
        assert_eq!(tree.runtime_folders(), [folder]);
    }
}

#[test]
fn an_sdk_beats_a_driver_of_another_generation() {
    // Early ROCm 6 builds keep HIP 5's file name.
    for runtime in ["amdhip64_6.dll", "amdhip64.dll"] {
        let sdk = "Programs/AMD/ROCm/6.1/bin";
        let tree = Tree::new(Platform::Windows)
            .with("Windows/System32", "amdhip64.dll amd_comgr.dll")
            .with_sdk(sdk, "0601", runtime)
            .with_sdk("Programs/AMD/ROCm/5.5/bin", "0505", "amdhip64.dll");
        assert_eq!(tree.runtime_folders()[..2], [sdk, "Windows/System32"]);
        assert_eq!(tree.companions(Library::Rocblas), [format!("{sdk}/rocblas.dll")]);
        assert_eq!(tree.companions(Library::Hiprtc), [format!("{sdk}/hiprtc0601.dll")]);
    }
}

#[test]
fn the_drivers_runtime_beats_an_sdks_copy_but_not_the_applications() {
    let mut tree = Tree::new(Platform::Windows)
        .with("Windows/System32", "amdhip64_6.dll amdhip64_7.dll amd_comgr_2.dll")
        .with_sdk("sdk/bin", "0602", "amdhip64_6.dll")
        .with("sdk/bin", "amd_comgr_2.dll")
        .set("HIP_PATH", "sdk");
    assert_eq!(tree.runtimes()[..2], ["Windows/System32/amdhip64_6.dll", "sdk/bin/amdhip64_6.dll"]);
    assert_eq!(tree.companions(Library::Comgr)[0], "sdk/bin/amd_comgr0602.dll");

    tree.machine.request.folders.push(tree.path("sdk"));
    assert_eq!(tree.runtime_folders()[0], "sdk/bin");
}

#[test]
fn a_damaged_dll_is_read_without_harm() {
    let whole = dll(&["KERNEL32.dll", "amdhip64_7.dll"]);
    let tree = Tree::new(Platform::Windows);
    let imports = |bytes: &[u8]| {
        fs::write(tree.path("a.dll"), bytes).unwrap();
        imported_dlls(&tree.path("a.dll")).unwrap_or_default()
    };
    assert_eq!(imports(&whole), ["KERNEL32.dll", "amdhip64_7.dll"]);
    for at in (0..0x340).step_by(4) {
        let mut damaged = whole.clone();
        damaged[at..at + 4].fill(0xff);
        assert!(imports(&whole[..at]).len() < 2 && imports(&damaged).len() <= 3, "{at}");
    }
}

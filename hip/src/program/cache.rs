//! A folder of compiled programs, private to its user and bounded in size.
//!
//! Entries appear by renaming, so processes share a folder without locks.

use std::fs::{self, DirBuilder, File, Metadata};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use etcetera::BaseStrategy;

use super::entry::Key;

const MAX_FOLDER_BYTES: u64 = 256 << 20;

/// An entry's time marks its last use, to within this, so that most hits write nothing.
const AGE_PRECISION: Duration = Duration::from_secs(3600);

/// Marks the files that are ours to delete.
const EXTENSION: &str = "hipcache";

pub(super) struct Cache {
    folder: PathBuf,
    max_bytes: u64,
}

impl Cache {
    pub fn user_folder() -> Option<PathBuf> {
        let platform = etcetera::base_strategy::choose_native_strategy().ok()?;
        // A relative `HOME` would serve entries from the current directory, which may be anybody's.
        Some(platform.cache_dir().join("hip-rs").join("kernels")).filter(|path| path.is_absolute())
    }

    pub fn open(folder: &Path) -> io::Result<Self> {
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(folder)?;
        if !is_private(&fs::metadata(folder)?) {
            return Err(io::Error::other("other users can write to it"));
        }
        Ok(Self { folder: folder.to_owned(), max_bytes: MAX_FOLDER_BYTES })
    }

    fn path(&self, hash: u64) -> PathBuf {
        self.folder.join(format!("{hash:016x}.{EXTENSION}"))
    }

    /// One program may not push out all others.
    fn max_entry_bytes(&self) -> u64 {
        self.max_bytes / 4
    }

    pub fn load(&self, key: &Key) -> Option<Vec<u8>> {
        let path = self.path(key.hash());
        let mut options = File::options();
        // Opening a pipe would wait for its writer.
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::custom_flags(&mut options, libc::O_NONBLOCK);
        let file = options.read(true).open(&path).ok()?;
        // The folder may once have been open to others, or been swapped since it was checked.
        let metadata = file.metadata().ok().filter(is_private)?;
        if metadata.len() > self.max_entry_bytes() {
            return None;
        }
        let mut entry = Vec::with_capacity(metadata.len() as usize);
        file.take(metadata.len()).read_to_end(&mut entry).ok()?;
        let code = key.decode(&entry)?.to_vec();

        if metadata.modified().is_ok_and(|time| time.elapsed().is_ok_and(|age| age > AGE_PRECISION))
        {
            // If this fails, the entry is only evicted sooner.
            let _ =
                File::options().write(true).open(&path).map(|f| f.set_modified(SystemTime::now()));
        }
        Some(code)
    }

    pub fn store(&self, key: &Key, code: &[u8]) -> io::Result<()> {
        let entry = key.encode(code);
        if entry.len() as u64 > self.max_entry_bytes() {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        self.shrink_to(self.max_bytes - entry.len() as u64)?;

        // A crash leaves a file that looks like any other entry, and is evicted like one. No
        // sync is needed, as a torn entry fails its checksum.
        let draft = self.path(RandomState::new().hash_one(std::process::id()));
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let written =
            io::Write::write_all(&mut options.write(true).create_new(true).open(&draft)?, &entry);
        written.and_then(|()| fs::rename(&draft, self.path(key.hash()))).inspect_err(|_| {
            let _ = fs::remove_file(&draft);
        })
    }

    /// Deletes the entries that were used longest ago. Others may be deleting them too.
    fn shrink_to(&self, max_bytes: u64) -> io::Result<()> {
        let describe = |file: fs::DirEntry| {
            let path =
                Some(file.path()).filter(|path| path.extension() == Some(EXTENSION.as_ref()))?;
            let metadata = file.metadata().ok()?;
            Some((metadata.modified().ok()?, metadata.len(), path))
        };
        let mut entries: Vec<_> =
            fs::read_dir(&self.folder)?.flatten().filter_map(describe).collect();
        entries.sort_unstable();
        let mut newer_bytes = 0;
        for (_, len, path) in entries.into_iter().rev() {
            if newer_bytes + len <= max_bytes {
                newer_bytes += len;
            } else {
                let _ = fs::remove_file(path);
            }
        }
        Ok(())
    }
}

/// Whoever can write to an entry or its folder chooses the code that this process runs.
#[cfg(unix)]
fn is_private(metadata: &Metadata) -> bool {
    use std::os::unix::fs::MetadataExt;

    // SAFETY: geteuid has no preconditions.
    metadata.uid() == unsafe { libc::geteuid() } && metadata.mode() & 0o022 == 0
}

/// The user's cache folder inherits the access rules of their profile.
#[cfg(not(unix))]
fn is_private(_: &Metadata) -> bool {
    true
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key(number: u8) -> Key {
        Key::new([vec![vec![number]]])
    }

    fn code(number: u8) -> Vec<u8> {
        vec![number; 1000]
    }

    fn new_cache() -> (tempfile::TempDir, Cache) {
        let parent = tempfile::tempdir().unwrap();
        let cache = Cache::open(&parent.path().join("kernels")).unwrap();
        (parent, cache)
    }

    #[test]
    fn the_entries_used_longest_ago_make_room() {
        let (_parent, mut cache) = new_cache();
        cache.max_bytes = 4 * key(0).encode(&code(0)).len() as u64;
        fs::write(cache.folder.join("notes.txt"), [0; 9000]).unwrap();
        for number in 0..4 {
            cache.store(&key(number), &code(number)).unwrap();
            let file = File::options().write(true).open(cache.path(key(number).hash())).unwrap();
            file.set_modified(SystemTime::now() - AGE_PRECISION * (9 - u32::from(number))).unwrap();
        }
        assert_eq!(cache.load(&key(0)), Some(code(0)));
        cache.store(&key(4), &code(4)).unwrap();

        let kept: Vec<_> = (0..5).filter(|&number| cache.load(&key(number)).is_some()).collect();
        assert_eq!(kept, [0, 2, 3, 4]);
        assert!(cache.folder.join("notes.txt").exists());
    }

    #[test]
    fn an_oversized_entry_is_neither_written_nor_read() {
        let (_parent, mut cache) = new_cache();
        cache.store(&key(0), &code(0)).unwrap();
        cache.max_bytes = 1000;
        assert_eq!(cache.load(&key(0)), None);
        assert!(cache.store(&key(1), &code(1)).is_err());
    }

    #[test]
    fn racing_writers_never_show_a_mixture() {
        let (_parent, cache) = new_cache();
        let codes = [code(1), code(2), code(3)];
        std::thread::scope(|scope| {
            for code in &codes {
                scope.spawn(|| {
                    for _ in 0..100 {
                        let stored = cache.store(&key(0), code);
                        match cache.load(&key(0)) {
                            Some(loaded) => assert!(codes.contains(&loaded)),
                            // Windows may refuse to open a file while it is being replaced.
                            None if cfg!(windows) => {}
                            None => panic!("no whole entry after {stored:?}"),
                        }
                    }
                });
            }
        });
        assert_eq!(fs::read_dir(&cache.folder).unwrap().count(), 1);
    }

    #[cfg(unix)]
    #[test]
    fn the_folder_is_private() {
        use std::os::unix::fs::PermissionsExt;

        let (_parent, cache) = new_cache();
        cache.store(&key(0), &code(0)).unwrap();
        let mode = |path: &Path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
        assert_eq!((mode(&cache.folder), mode(&cache.path(key(0).hash()))), (0o700, 0o600));
        fs::set_permissions(&cache.folder, fs::Permissions::from_mode(0o777)).unwrap();
        assert!(Cache::open(&cache.folder).is_err());
    }

    #[cfg(unix)]
    #[test]
    fn an_entry_that_another_user_could_have_written_is_a_miss() {
        use std::os::unix::fs::{PermissionsExt, chown};

        let (_parent, cache) = new_cache();
        let entry = cache.path(key(0).hash());
        cache.store(&key(0), &code(0)).unwrap();
        fs::set_permissions(&entry, fs::Permissions::from_mode(0o666)).unwrap();
        assert_eq!(cache.load(&key(0)), None);

        cache.store(&key(0), &code(0)).unwrap();
        // Only root can give a file away.
        let is_given_away = chown(&entry, Some(60_004), None).is_ok();
        assert_eq!(cache.load(&key(0)).is_none(), is_given_away);

        fs::remove_file(&entry).unwrap();
        assert!(std::process::Command::new("mkfifo").arg(&entry).status().unwrap().success());
        assert_eq!(cache.load(&key(0)), None);
    }
}

//! The format of a cache entry: a checksum, then the whole key and the code.
//!
//! An entry is found by a hash and then compared with the whole key, so a collision is a miss.

use std::hash::{DefaultHasher, Hasher};

/// Everything that decides what a compilation yields.
pub(super) struct Key(Vec<u8>);

impl Key {
    pub fn new(lists: impl IntoIterator<Item = Vec<Vec<u8>>>) -> Self {
        let format = concat!("hip ", env!("CARGO_PKG_VERSION")).as_bytes().to_vec();
        // The outer length keeps one key from being the start of another.
        Self(join([join([format].into_iter().chain(lists.into_iter().map(join)))]))
    }

    pub fn hash(&self) -> u64 {
        hash(&self.0)
    }

    pub fn encode(&self, code: &[u8]) -> Vec<u8> {
        let body = [&self.0, code].concat();
        [&hash(&body).to_le_bytes()[..], &body].concat()
    }

    /// The code in `entry`, if that is whole and was made for this key.
    pub fn decode<'a>(&self, entry: &'a [u8]) -> Option<&'a [u8]> {
        let (checksum, body) = entry.split_first_chunk()?;
        body.strip_prefix(&self.0[..]).filter(|_| u64::from_le_bytes(*checksum) == hash(body))
    }
}

/// Should another release of Rust change this function, old entries are merely missed.
fn hash(bytes: &[u8]) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(bytes);
    hasher.finish()
}

/// Puts its length before each field, so that no two lists give the same bytes.
fn join(fields: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Vec<u8> {
    let mut joined = Vec::new();
    for field in fields {
        joined.extend((field.as_ref().len() as u64).to_le_bytes());
        joined.extend_from_slice(field.as_ref());
    }
    joined
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key(lists: &[&[&str]]) -> Key {
        Key::new(lists.iter().map(|list| list.iter().map(|text| (*text).into()).collect()))
    }

    const CODE: &[u8] = &[7; 200];

    #[test]
    fn an_entry_serves_only_its_own_key() {
        let entry = key(&[&["a", "b"], &[]]).encode(CODE);
        assert_eq!(key(&[&["a", "b"], &[]]).decode(&entry), Some(CODE));
        assert_eq!(key(&[&["ab"], &[]]).decode(&entry), None);
        assert_eq!(key(&[&["a"], &["b"]]).decode(&entry), None);
    }

    #[test]
    fn fuzz_damaged_entries_are_misses() {
        let key = key(&[&["source"]]);
        let entry = key.encode(CODE);
        let scale = std::env::var("HIP_FUZZ_SCALE").map_or(1, |scale| scale.parse().unwrap());
        for seed in 0..2000 * scale {
            let mut rng = fastrand::Rng::with_seed(seed);
            let mut damaged = entry.clone();
            let at = rng.usize(..entry.len());
            match rng.u8(..3) {
                0 => damaged.truncate(at),
                1 => damaged.insert(at, rng.u8(..)),
                _ => damaged[at] ^= rng.u8(1..),
            }
            assert_eq!(key.decode(&damaged), None);
        }
    }
}

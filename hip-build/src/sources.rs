//! A file and the local headers that it includes, made independent of the file system.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::{Build, MAX_SOURCE_BYTES};

/// Every compiler is given these texts, in which local headers have flat, generated names and
/// `#line` keeps the real ones for messages.
pub(crate) struct Sources {
    /// The file itself, then its headers.
    pub files: Vec<Source>,
    /// What the files include from elsewhere.
    pub foreign: Vec<String>,
}

pub(crate) struct Source {
    /// The path as the user would write it.
    pub shown: String,
    pub flat_name: String,
    pub text: String,
    identity: PathBuf,
}

impl Sources {
    /// Follows every `#include`, whatever `#if` surrounds it: a GPU may take the other branch.
    pub fn collect(build: &Build, file: &Path) -> Result<Self> {
        let mut sources = Self { files: Vec::new(), foreign: Vec::new() };
        let mut paths = vec![file.to_owned()];
        sources.index_of(file)?;
        let mut budget = MAX_SOURCE_BYTES;
        let mut index = 0;
        while let Some(path) = paths.get(index).cloned() {
            let mut text = String::new();
            if index == 0 {
                text.extend(
                    build.defines.iter().map(|(name, value)| format!("#define {name} {value}\n")),
                );
            }
            text += &format!("#line 1 {}\n", quoted(&sources.files[index].shown));
            for line in read(&path, &mut budget)?.lines() {
                let Some((before, name, after)) = include(line) else {
                    text.extend([line, "\n"]);
                    continue;
                };
                let beside = path.parent().filter(|_| name.starts_with('"'));
                let name = &name[1..name.len() - 1];
                let folders = beside.into_iter().chain(build.includes.iter().map(PathBuf::as_path));
                let found = folders
                    .map(|folder| folder.join(name.replace('\\', "/")))
                    .find(|path| path.is_file());
                match found.filter(|_| !name.starts_with("hip/")) {
                    Some(header) => {
                        let position = sources.index_of(&header)?;
                        if position == paths.len() {
                            paths.push(header);
                        }
                        text +=
                            &format!("{before}\"{}\"{after}\n", sources.files[position].flat_name);
                    }
                    None => {
                        sources.foreign.push(name.to_owned());
                        text.extend([line, "\n"]);
                    }
                }
            }
            sources.files[index].text = text;
            index += 1;
        }
        Ok(sources)
    }

    fn index_of(&mut self, path: &Path) -> Result<usize> {
        let identity = fs::canonicalize(path).map_err(|cause| Error::io("read", path, &cause))?;
        if let Some(index) = self.files.iter().position(|file| file.identity == identity) {
            return Ok(index);
        }
        let shown = path.display().to_string().replace(std::path::MAIN_SEPARATOR, "/");
        if shown.contains(['\n', '\r']) {
            return Err(Error::new(format!("the path {shown:?} has a line break in it")));
        }
        println!("cargo::rerun-if-changed={shown}");
        let flat_name = format!("hip_build_source_{}.h", self.files.len());
        self.files.push(Source { shown, flat_name, text: String::new(), identity });
        Ok(self.files.len() - 1)
    }
}

/// Reads text as editors save it. Bytes that are not UTF-8 can only be in comments and strings.
fn read(path: &Path, budget: &mut usize) -> Result<String> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(*budget as u64 + 1).read_to_end(&mut bytes))
        .map_err(|cause| Error::io("read", path, &cause))?;
    *budget =
        budget.checked_sub(bytes.len()).ok_or_else(|| too_large(&path.display().to_string()))?;
    if bytes.starts_with(b"\xff\xfe")
        || bytes.starts_with(b"\xfe\xff")
        || bytes.get(..2).is_some_and(|start| start.contains(&0))
    {
        return Err(
            Error::new(format!("{} is not UTF-8 text", path.display())).help("save it as UTF-8")
        );
    }
    let text = String::from_utf8_lossy(&bytes);
    Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"))
}

pub(crate) fn too_large(file: &str) -> Error {
    Error::new(format!("{file} passes the limit of {} MiB of source", MAX_SOURCE_BYTES >> 20))
}

/// Splits an `#include` line around the header's name, which keeps its quotes or brackets.
fn include(line: &str) -> Option<(&str, &str, &str)> {
    let rest =
        line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include")?.trim_start();
    let close = match rest.chars().next()? {
        '"' => '"',
        '<' => '>',
        _ => return None,
    };
    let (name, after) = rest.split_at(rest[1..].find(close)? + 2);
    Some((&line[..line.len() - rest.len()], name, after))
}

/// `text` as a C string literal.
pub(crate) fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

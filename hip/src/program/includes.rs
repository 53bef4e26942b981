//! Decides whether a compilation can depend on files that the cache's key does not cover.
//!
//! The scan errs towards "it can", which only costs time.

use std::collections::BTreeMap;
use std::mem;

/// The first line of `text`, the file at `path`, that may make the compiler read from disk.
pub(super) fn outside_reference(
    path: &str,
    text: &str,
    is_given: impl Fn(&str) -> bool,
) -> Option<String> {
    let folder = path.rsplit_once('/').map_or("", |(folder, _)| folder);
    let is_given_here = |operand: &str| {
        let operand = operand.trim_start_matches([' ', '\t', '(']);
        let between = |open, close| Some(operand.strip_prefix(open)?.split_once(close)?.0);
        match (between('"', '"'), between('<', '>')) {
            (Some(name), _) => is_given(name) || joined(folder, name).is_some_and(|p| is_given(&p)),
            (_, name) => name.is_some_and(&is_given),
        }
    };
    let reads_outside = |directive: &str| match directive.strip_prefix("include") {
        Some(operand) => !is_given_here(operand),
        None => ["embed", "import", "/*"].iter().any(|way| directive.starts_with(way)),
    };
    logical_lines(text).into_iter().find(|line| {
        // A comment before the directive may hold a `#` too.
        line.split('#').skip(1).map(str::trim_start).any(reads_outside)
            || !line.split("__has_include").skip(1).all(is_given_here)
            || ["__has_embed", ".incbin", ".include "].iter().any(|way| line.contains(way))
    })
}

/// The lines as the preprocessor sees them: continued ones joined, and `#` in its usual spelling.
fn logical_lines(text: &str) -> Vec<String> {
    let text = text.replace("\r\n", "\n").replace("??/", "\\");
    let (mut lines, mut line) = (Vec::new(), String::new());
    for part in text.split(['\n', '\r']).chain([""]) {
        match part.trim_end().strip_suffix('\\') {
            Some(start) => line += start,
            None => {
                lines.push((mem::take(&mut line) + part).replace("%:", "#").replace("??=", "#"))
            }
        }
    }
    lines
}

/// Whether any of `files` lies below `path`.
pub(super) fn is_folder_among(path: &str, files: &BTreeMap<String, String>) -> bool {
    let folder = format!("{path}/");
    files.range(folder.clone()..).next().is_some_and(|(next, _)| next.starts_with(&folder))
}

/// `folder/name` without `.` and `..`, unless it is absolute or leaves the tree.
pub(super) fn joined(folder: &str, name: &str) -> Option<String> {
    if name.starts_with(['/', '\\']) || name.contains(':') {
        return None;
    }
    let mut parts = Vec::new();
    for part in folder.split('/').chain(name.split(['/', '\\'])) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}

/// Whether a compiler option may name a file or a folder.
pub(super) fn names_a_file(option: &str) -> bool {
    let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| option.starts_with(prefix));
    if starts(&["-D", "-U"]) {
        return outside_reference("", option, |_| false).is_some();
    }
    !starts(&["-"])
        || starts(&["-I", "-L", "-X", "-i", "--i", "-Wl,", "-Wp,", "--config"])
        || option.contains(['/', '\\', '.'])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reaches_outside(line: &str) -> bool {
        let is_given = |name: &str| ["cmath", "src/near.h", "far.h"].contains(&name);
        outside_reference("src/main.hip", &format!("int a;\r\n{line}\r\n"), is_given).is_some()
    }

    #[test]
    fn given_headers_are_inside() {
        for line in [
            "#include <cmath>",
            " #  include\"near.h\" // beside us",
            "#include \"../far.h\"",
            "#include \"far.h\"",
            "#if __has_include(<cmath>)",
            "// we include nothing else",
        ] {
            assert!(!reaches_outside(line), "{line}");
        }
    }

    #[test]
    fn anything_else_is_outside() {
        for line in [
            "#include <vector>",
            "#include <near.h>",
            "#include \"/etc/far.h\"",
            "#include \"../../far.h\"",
            "#include NAME",
            "#include_next <cmath>",
            "# /* hidden */ include <vector>",
            "#if __has_include(<cmath>) && __has_include(\"maybe.h\")",
            "#embed \"table.bin\"",
            "#if __has_embed(\"table.bin\")",
            "/* step #1 */ #include <vector>",
            "#inc\\\r\nlude <vector>",
            "%:include <vector>",
        ] {
            assert!(reaches_outside(line), "{line}");
        }
    }

    #[test]
    fn options_that_name_files_are_told_from_the_rest() {
        for option in ["-O2", "-DRATIO=1.0/3", "-ffast-math", "-std=c++20", "-mwavefrontsize64"] {
            assert!(!names_a_file(option), "{option}");
        }
        for option in [
            "-Iinclude",
            "-include",
            "@flags",
            "-fprofile-use=a.prof",
            "-Xclang",
            "-DHAS=__has_include(<a>)",
        ] {
            assert!(names_a_file(option), "{option}");
        }
    }
}

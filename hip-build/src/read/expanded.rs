//! The preprocessor's output, parted into the user's code and the headers around it.

use std::ops::Range;
use std::path::Path;

use crate::sources::quoted;

#[derive(Default)]
pub(crate) struct Expanded {
    /// The system headers and ours, in the order of inclusion.
    pub system: String,
    /// The user's code, with `#line` directives and without HIP's qualifiers.
    pub code: String,
    /// `code` with its directives blanked out, for the parser. Offsets are the same.
    pub plain: String,
    pub marks: Vec<Mark>,
    /// The offset, line number and file that each `#line` gives.
    places: Vec<(usize, usize, String)>,
    line_ends: Vec<usize>,
}

/// Where one of HIP's qualifiers stood.
pub(crate) struct Mark {
    pub kind: MarkKind,
    pub at: usize,
}

#[derive(PartialEq)]
pub(crate) enum MarkKind {
    Global,
    Device,
    Shared,
    /// With the arguments of `__launch_bounds__`.
    Bounds(String),
}

const MARK: &str = "__hip_mark_";

impl Expanded {
    /// `local` holds the user's paths. Any other absolute path is a system header's.
    pub fn new(text: &str, local: &[&str], system_marker: impl Fn(usize, &str) -> String) -> Self {
        let mut this = Self::default();
        let mut in_system = true;
        for line in text.lines() {
            if let Some((number, file)) = marker(line) {
                let path = unescaped(file);
                in_system = file.starts_with('<')
                    || (Path::new(&path).has_root() && !local.contains(&path.as_str()));
                if in_system {
                    this.system += &system_marker(number.max(1), file);
                } else {
                    this.push_directive(&format!("#line {} {}", number.max(1), quoted(&path)));
                    this.places.push((this.code.len(), number, path));
                }
            } else if in_system {
                this.system.extend([line, "\n"]);
            } else if let Some(pragma) = line.trim_start().strip_prefix("#pragma") {
                // Unrolling suits a GPU's registers, and these would pin down the loops' text.
                let words: Vec<_> = pragma
                    .split(|c: char| !c.is_alphabetic())
                    .filter(|word| !word.is_empty())
                    .collect();
                let tunes_loop =
                    matches!(words[..], ["unroll" | "nounroll", ..] | ["clang", "loop", ..]);
                this.push_directive(if tunes_loop { "" } else { line });
            } else {
                this.code.extend([line, "\n"]);
                this.plain.extend([line, "\n"]);
            }
        }
        this.line_ends = this.code.match_indices('\n').map(|(at, _)| at).collect();
        this.take_marks();
        this
    }

    fn push_directive(&mut self, line: &str) {
        self.code.extend([line, "\n"]);
        self.plain.extend([&" ".repeat(line.len()), "\n"]);
    }

    fn take_marks(&mut self) {
        let mut from = 0;
        while let Some(at) = self.plain[from..].find(MARK).map(|at| from + at) {
            let rest = &self.plain[at + MARK.len()..];
            let word = rest.split(|c: char| !c.is_ascii_lowercase()).next().unwrap_or(rest);
            from = at + MARK.len() + word.len();
            let kind = match word {
                "global" => MarkKind::Global,
                "device" => MarkKind::Device,
                "shared" => MarkKind::Shared,
                "bounds" => {
                    let Some(length) = parenthesised(&self.plain[from..]) else { return };
                    from += length;
                    MarkKind::Bounds(self.plain[from - length..from].trim().to_owned())
                }
                _ => continue,
            };
            // A block runs on one thread of the processor, from start to end.
            self.overwrite(at..from, if kind == MarkKind::Shared { "thread_local" } else { "" });
            self.marks.push(Mark { kind, at });
        }
    }

    /// Puts `word` and spaces in place of `range`, keeping its line breaks and directives.
    fn overwrite(&mut self, range: Range<usize>, word: &str) {
        for text in [&mut self.code, &mut self.plain] {
            let lines = text[range.start + word.len()..range.end].split('\n');
            let blank = |line: &str| {
                if line.starts_with('#') { line.to_owned() } else { " ".repeat(line.len()) }
            };
            let blanked = lines.map(blank).collect::<Vec<_>>().join("\n");
            text.replace_range(range.clone(), &format!("{word}{blanked}"));
        }
    }

    /// The marks within a range of offsets.
    pub fn marks_in(&self, range: Range<usize>) -> &[Mark] {
        let index = |offset| self.marks.partition_point(|mark| mark.at < offset);
        &self.marks[index(range.start)..index(range.end.max(range.start))]
    }

    fn place(&self, offset: usize) -> (usize, &str) {
        let lines_before = |offset| self.line_ends.partition_point(|&end| end < offset);
        match self.places[..self.places.partition_point(|place| place.0 <= offset)].last() {
            Some((start, line, file)) => (line + lines_before(offset) - lines_before(*start), file),
            None => (1, ""),
        }
    }

    /// `file:line`, for a message.
    pub fn location(&self, offset: usize) -> String {
        let (line, file) = self.place(offset);
        format!("{file}:{line}")
    }

    /// A directive after which the compiler takes itself to be at `offset`.
    pub fn line_directive(&self, offset: usize) -> String {
        let (line, file) = self.place(offset);
        format!("\n#line {} {}\n", line.max(1), quoted(file))
    }
}

/// Reads `# 12 "file" flags`, or MSVC's `#line 12 "file"`.
fn marker(line: &str) -> Option<(usize, &str)> {
    let rest = line.trim_start().strip_prefix('#')?;
    let (number, rest) =
        rest.strip_prefix("line").unwrap_or(rest).trim_start().split_once(" \"")?;
    Some((number.parse::<u32>().ok()? as usize, rest.rsplit_once('"')?.0))
}

/// Undoes a marker's escapes. Clang writes bytes beyond ASCII in octal.
fn unescaped(text: &str) -> String {
    let mut bytes = Vec::new();
    let mut rest = text.as_bytes();
    while let Some((&first, after)) = rest.split_first() {
        let (byte, after) = match (first, after) {
            (b'\\', [a @ b'0'..=b'3', b @ b'0'..=b'7', c @ b'0'..=b'7', after @ ..]) => {
                ((a & 7) << 6 | (b & 7) << 3 | c & 7, after)
            }
            (b'\\', [b't', after @ ..]) => (b'\t', after),
            (b'\\', [byte, after @ ..]) => (*byte, after),
            _ => (first, after),
        };
        bytes.push(byte);
        rest = after;
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

/// The length of the parenthesised text that `text` starts with.
fn parenthesised(text: &str) -> Option<usize> {
    let mut depth = 0;
    let closes = |c| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        c == ')' && depth == 0
    };
    text.find(closes).map(|at| at + 1)
}

//! C++ names for the symbols of a file that may be anybody's.

use std::fmt;

use cpp_demangle::{DemangleOptions, Symbol};

/// A symbol may refer back to its own parts, so its name can be exponentially longer.
const MAX_GROWTH: usize = 64;

/// Text that refuses to grow past a length.
struct Bounded {
    text: String,
    limit: usize,
}

impl fmt::Write for Bounded {
    fn write_str(&mut self, more: &str) -> fmt::Result {
        self.text += more;
        if self.text.len() <= self.limit { Ok(()) } else { Err(fmt::Error) }
    }
}

/// The C++ name, or else the symbol itself.
pub fn demangled(symbol: &str) -> String {
    let mut name = Bounded { text: String::new(), limit: MAX_GROWTH * symbol.len() };
    let is_read = symbol.starts_with("_Z")
        && Symbol::new(symbol).is_ok_and(|parsed| {
            parsed.structured_demangle(&mut name, &DemangleOptions::default()).is_ok()
        });
    if is_read { name.text } else { symbol.to_owned() }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each parameter is a pair of the one before.
    fn doubling(parameters: u32) -> String {
        let previous = |index| char::from_digit(index, 36).unwrap().to_ascii_uppercase();
        let pairs = (0..parameters).map(|index| format!("S_IS{0}_S{0}_E", previous(index)));
        format!("_Z1f1PIiiE{}", pairs.collect::<String>())
    }

    #[test]
    fn a_name_that_explodes_is_left_mangled() {
        assert_eq!(demangled(&doubling(1)), "f(P<int, int>, P<P<int, int>, P<int, int> >)");
        assert_eq!(demangled(&doubling(16)), doubling(16));
    }
}

//! The compiler's command line.
//!
//! Clang runs inside this process. Some of its options load plugins or write files, and it exits
//! over others that it cannot parse, so safe code may pass only those that are listed here.

use super::Program;
use crate::{Error, ErrorKind, Result, Target};

/// Options that stand alone. Those of `-f` and `-m` may be negated, as in `-fno-fast-math`.
const SWITCHES: &str = "\
    -O0 -O1 -O2 -O3 -Os -Oz -g -g0 -gline-tables-only -w -pedantic \
    -std=c++14 -std=c++17 -std=c++20 -std=gnu++14 -std=gnu++17 -std=gnu++20 \
    -ffast-math -ffinite-math-only -funsafe-math-optimizations -fassociative-math \
    -freciprocal-math -fapprox-func -fsigned-zeros -fhonor-nans -fhonor-infinities \
    -ffp-contract=on -ffp-contract=off -ffp-contract=fast \
    -fgpu-flush-denormals-to-zero -fhip-fp32-correctly-rounded-divide-sqrt \
    -funroll-loops -fvectorize -fslp-vectorize -finline -fstrict-aliasing -fwrapv \
    -munsafe-fp-atomics -mcumode -mwavefrontsize64 \
    -mcode-object-version=4 -mcode-object-version=5";

/// Options that a number follows.
const NUMBERED: [&str; 5] = [
    "--gpu-max-threads-per-block=",
    "-fconstexpr-depth=",
    "-fconstexpr-steps=",
    "-ferror-limit=",
    "-ftemplate-depth=",
];

/// Options that any text follows, in the same argument.
const JOINED: [&str; 4] = ["-D", "-U", "-I", "-isystem"];

/// One of the user's arguments.
#[derive(Clone, Debug)]
pub(super) enum Argument {
    Checked(String),
    Unchecked(String),
}

pub(super) fn command_line(program: &Program, target: &Target) -> Result<Vec<String>> {
    // hiprtc takes the first architecture that it sees, and clang the last language standard.
    let mut options = vec![format!("--offload-arch={target}"), "-std=c++17".to_owned()];
    if target.is_generic() {
        options.push("-mcode-object-version=6".to_owned());
    }
    for (name, value) in &program.defines {
        options.push(definition(name, value)?);
    }
    for argument in &program.options {
        let (Argument::Checked(option) | Argument::Unchecked(option)) = argument;
        check_makes_code_for(target, option)?;
        if matches!(argument, Argument::Checked(_)) && !is_harmless(option) {
            let message = format!("{option:?} is not among the options known to be harmless");
            return Err(invalid(message).with_remedy(
                "join an option to its value, as in -Iinclude, or use `Program::option_unchecked`",
            ));
        }
        options.push(option.clone());
    }
    Ok(options)
}

pub(super) fn invalid(message: String) -> Error {
    Error::new(ErrorKind::InvalidArgument, message)
}

fn definition(name: &str, value: &str) -> Result<String> {
    let identifier = name.split_once('(').map_or(name, |(identifier, _)| identifier);
    let is_identifier = identifier.starts_with(|c: char| !c.is_ascii_digit())
        && identifier.chars().all(|c| c.is_alphanumeric() || c == '_');
    if !is_identifier || name.contains(['=', '\n', '\r']) {
        return Err(invalid(format!("{name:?} is not the name of a macro")));
    }
    if value.contains(['\n', '\r']) {
        return Err(invalid(format!("the value of the macro {name} is not one line")));
    }
    Ok(format!("-D{name}={value}"))
}

fn check_makes_code_for(target: &Target, option: &str) -> Result<()> {
    match option.split_once('=').map_or(option, |(name, _)| name) {
        "--offload-arch" | "--gpu-architecture" | "--cuda-gpu-arch" | "--amdgpu-target"
        | "-mcpu" => Err(invalid(format!("the option {option} would replace the target"))
            .with_remedy("name the architecture with `Program::compile_for`")),
        // LLVM ends the process over this.
        "-mcode-object-version"
            if target.is_generic() && option.ends_with(['2', '3', '4', '5']) =>
        {
            Err(invalid(format!("{option} is too old for {target}, which needs version 6")))
        }
        "-fgpu-rdc" => Err(invalid(format!("{option} makes bitcode, which cannot be loaded"))),
        _ => Ok(()),
    }
}

fn is_harmless(option: &str) -> bool {
    let positive = match option.split_at_checked(2) {
        Some((kind @ ("-f" | "-m"), rest)) if !rest.contains('=') => {
            format!("{kind}{}", rest.strip_prefix("no-").unwrap_or(rest))
        }
        _ => option.to_owned(),
    };
    let value = |prefix: &str| option.strip_prefix(prefix).filter(|value| !value.is_empty());
    let is_number = |text: &str| text.parse::<i32>().is_ok_and(|n| n > 0) && !text.contains('+');
    SWITCHES.split(' ').any(|switch| switch == positive)
        || NUMBERED.into_iter().filter_map(value).any(is_number)
        || JOINED.into_iter().filter_map(value).any(|text| !text.contains(['\n', '\r']))
        // With a comma, it hands options to the linker, the assembler or the preprocessor.
        || value("-W").is_some_and(|warning| !warning.contains(','))
}

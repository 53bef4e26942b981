//! Feeds damaged source to everything that reads it. Nothing may panic.

use crate::host::Translation;
use crate::read::{self, Expanded, Outline, Syntax};
use crate::types::Description;
use crate::{MAX_SOURCE_BYTES, signature};

/// As the preprocessor leaves it.
const SAMPLE: &str = r#"# 1 "sample.hip"
typedef struct { char tag; float values[3]; } Plain;
template <class T, int N = 2> struct Row { T cells[N]; __hip_mark_device T first() { return cells[0]; } };
namespace a::b { __hip_mark_device int counter = 1; extern __hip_mark_shared char arena[]; }
template <class F> __hip_mark_device float across(float value, int n, F combine) {
    __hip_mark_shared float all[64];
    for (int gap = n / 2; gap > 0; gap /= 2) value = combine(value, __shfl_xor(value, gap));
    all[threadIdx.x] = value;
    __syncthreads();
    return all[0];
}
extern "C" { __hip_mark_global void __hip_mark_bounds(256, 2) one(const Plain* in, Row<int> é, size_t n) {
    size_t i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    auto sum = across(in[i].values[0], 64, [](float a, float b) { return a + b; }) / n;
#pragma unroll
    if (i < 7) { sum += __shfl(sum, 0); } else n++;
    for (int j = i; j < n; j += blockDim.x) printf("%f", sum);
} }
# 40 "other.h" 1
template <typename T> __hip_mark_global void two(T* out) {
    extern __hip_mark_shared T s[];
    volatile T* v = (T*)&s;
    while (*out) v[0] = v[1] + [&] { return __any(v[2]); }();
}
template __hip_mark_global void two<float>(float*);
"#;

/// Does all that a build does between the compiler's runs. Returns the number of kernels.
fn digest(text: &str) -> crate::error::Result<usize> {
    let work = || {
        let expanded = Expanded::new(text, &[], |_, _| String::new());
        let tree = read::parse(&expanded, "sample.hip")?;
        let outline = Outline::new(Syntax::root(&tree, &expanded), &expanded);
        let mut kernels = signature::list(&outline, &expanded, &[])?;
        let translation = Translation::new(&expanded, &outline);
        translation.for_probe(&signature::probe(&outline, &expanded, &kernels), false);
        translation.code(&[0, 1], &mut kernels, "table");
        Ok(kernels.len())
    };
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(read::STACK_BYTES);
        thread.spawn_scoped(scope, work).unwrap().join().unwrap_or_else(|_| panic!("on:\n{text}"))
    })
}

fn damage(text: &str, random: &mut fastrand::Rng) -> String {
    let mut pieces: Vec<_> =
        text.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_').collect();
    for _ in 0..random.usize(1..6) {
        let (here, there) = (random.usize(..pieces.len()), random.usize(..pieces.len()));
        match random.usize(..4) {
            0 => pieces[here] = "",
            1 => pieces.insert(here, pieces[there]),
            2 => pieces.swap(here, there),
            _ => pieces[here..].iter_mut().take(there % 20).for_each(|piece| *piece = ""),
        }
    }
    pieces.concat()
}

#[test]
fn damaged_source_is_read_without_a_panic() {
    assert_eq!(digest(SAMPLE).unwrap(), 2);
    let cases = std::env::var("FUZZ_CASES").map_or(200, |cases| cases.parse().unwrap());
    let mut random = fastrand::Rng::with_seed(1);
    let read = (0..cases)
        .filter(|_| digest(&damage(SAMPLE, &mut random)).is_ok_and(|kernels| kernels > 0));
    assert!(read.count() > cases / 2, "the damage is too heavy to reach most of the code");
}

#[test]
fn a_damaged_description_is_read_without_a_panic() {
    let mut random = fastrand::Rng::with_seed(1);
    let whole = "ra3,f4,wa2,a2,u8,p8,b2,;";
    let read = |rest: &str| {
        Description { rest, records: &[], used: Default::default() }
            .kernel(&[])
            .map(|all| all.len())
    };
    assert_eq!(read(whole), Ok(4));
    (0..2000).for_each(|_| _ = read(&damage(whole, &mut random)));
}

#[test]
fn source_past_the_limits_is_refused() {
    let within = |text: String| format!("# 1 \"sample.hip\"\n{text}");
    let long = digest(&within("int x;\n".repeat(MAX_SOURCE_BYTES / 7 + 1))).unwrap_err();
    assert!(long.to_string().contains("4 MiB"), "{long}");
    let nested = |depth| {
        within(format!(
            "__hip_mark_global void k() {{ int x = {}1{}; }}",
            "(".repeat(depth),
            ")".repeat(depth)
        ))
    };
    assert_eq!(digest(&nested(4000)).unwrap(), 1);
    let deep = digest(&nested(5000)).unwrap_err();
    assert!(deep.to_string().contains("sample.hip:1: code nests"), "{deep}");
}

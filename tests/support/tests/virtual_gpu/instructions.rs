//! Kernels whose results are known, for the parts of the instruction set that rocBLAS leaves out.
//! A real GPU must give the same answers, so these run on one too.

use hip::{Grid, Pod};
use test_support::{gpus, virtual_gpu};

/// A C++ expression of the thread's index `i` and its input `x`, and what it should give.
type Case<'a, T> = (&'a str, &'a dyn Fn(usize, T) -> T);

fn check<T: Pod + std::fmt::Debug>(
    (prelude, type_name): (&str, &str),
    inputs: &[T],
    cases: &[Case<T>],
    agrees: impl Fn(T, T) -> bool,
) {
    let count = inputs.len();
    let store = |(case, (expression, _))| format!("data[{case} * {count} + i] = {expression};\n");
    let stores: String = cases.iter().copied().enumerate().map(store).collect();
    let source = format!(
        r#"{prelude}
        extern "C" __global__ void kernel({type_name}* data) {{
            const unsigned i = threadIdx.x;
            const {type_name} x = data[i];
            {stores}
        }}"#
    );
    let grid = Grid::linear(count, count as u32);
    let results = crate::run(&source, grid, &inputs.repeat(cases.len())).unwrap();
    for ((expression, expected), results) in cases.iter().zip(results.chunks(count)) {
        for (i, (&x, &found)) in inputs.iter().zip(results).enumerate() {
            let expected = expected(i, x);
            assert!(agrees(found, expected), "{expression} of {x:?}: {found:?}, not {expected:?}");
        }
    }
}

fn scrambled(index: usize) -> u64 {
    (index as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(index as u32)
        >> (index % 3 * 20)
}

#[test]
fn integer_arithmetic() {
    if gpus().is_empty() {
        return;
    }
    let prelude = "typedef unsigned long long u64; typedef long long i64;
        typedef short pair __attribute__((ext_vector_type(2)));
        __device__ __noinline__ u64 recurse(u64 x, unsigned n) {
            return n ? recurse(x, n - 1) / 3 ^ x : x;
        }
        __device__ unsigned pick(unsigned x, unsigned i) {
            unsigned table[70];
            for (unsigned k = 0; k < 70; k++) table[(k + i) % 70] = x * k;
            return table[x % 70];
        }
        __device__ unsigned pick_register(unsigned x, unsigned i) {
            typedef unsigned registers __attribute__((ext_vector_type(32)));
            registers table = x;
            table[i % 32] = 5;
            return table[x % 32];
        }";
    let inputs: Vec<u64> = (0..100).map(scrambled).collect();
    let (low, high) = (|x: u64| x as u32, |x: u64| (x >> 32) as u32);
    let cases: &[Case<u64>] = &[
        ("x * x - (x >> i % 64)", &|i, x| x.wrapping_mul(x).wrapping_sub(x >> (i % 64))),
        ("x / (i * 12345ull + 7)", &|i, x| x / (i as u64 * 12345 + 7)),
        ("(i64)x % (i64)(i - 200ll)", &|i, x| (x as i64 % (i as i64 - 200)) as u64),
        ("(int)x / (int)(i + 3)", &|i, x| (x as i32 / (i as i32 + 3)) as u64),
        ("__umul64hi(x, ~x)", &|_, x| ((u128::from(x) * u128::from(!x)) >> 64) as u64),
        ("__popcll(x) + 100 * __clzll(x)", &|_, x| {
            (x.count_ones() + 100 * x.leading_zeros()).into()
        }),
        ("__brevll(x) ^ __builtin_bswap64(x)", &|_, x| x.reverse_bits() ^ x.swap_bytes()),
        ("__builtin_rotateleft32(x, i)", &|i, x| low(x).rotate_left(i as u32).into()),
        ("(signed char)(x >> 8) * (short)(x >> 16)", &|_, x| {
            (i32::from((x >> 8) as i8) * i32::from((x >> 16) as i16)) as u64
        }),
        ("min(max((int)x, -1000), 1 << 20)", &|_, x| (x as i32).clamp(-1000, 1 << 20) as u64),
        ("__builtin_elementwise_add_sat((unsigned)x, unsigned(x >> 32))", &|_, x| {
            low(x).saturating_add(high(x)).into()
        }),
        (
            "__builtin_bit_cast(unsigned, __builtin_bit_cast(pair, (unsigned)x).yx * pair{3, -5})",
            &|_, x| {
                let (first, second) =
                    (((x >> 16) as i16).wrapping_mul(3), (x as i16).wrapping_mul(-5));
                u64::from(first as u16) | u64::from(second as u16) << 16
            },
        ),
        ("(u64)(double)x", &|_, x| x as f64 as u64),
        ("(i64)(float)(i64)(x >> 1)", &|_, x| (x >> 1) as f32 as u64),
        ("recurse(x, i % 4)", &|i, x| (0..i % 4).fold(x, |inner, _| (inner / 3) ^ x)),
        ("pick(x, i)", &|i, x| low(x).wrapping_mul((low(x) % 70 + 140 - i as u32) % 70).into()),
        ("pick_register(x, i)", &|i, x| if x % 32 == i as u64 % 32 { 5 } else { low(x).into() }),
    ];
    check((prelude, "u64"), &inputs, cases, |a, b| a == b);
}

#[test]
fn maths_library() {
    if gpus().is_empty() {
        return;
    }
    let inputs: Vec<f64> = (0..128).map(|i| f64::from(i - 60) * 0.171875 + 0.03125).collect();
    let cases: &[Case<f64>] = &[
        ("exp(T(x))", &|_, x| x.exp()),
        ("log(T(x))", &|_, x| x.ln()),
        ("sqrt(T(x))", &|_, x| x.sqrt()),
        ("cbrt(T(x))", &|_, x| x.cbrt()),
        ("sin(T(x * 1024))", &|_, x| (x * 1024.0).sin()),
        ("tan(T(x))", &|_, x| x.tan()),
        ("tanh(T(x))", &|_, x| x.tanh()),
        ("atan2(T(x), T(-3))", &|_, x| x.atan2(-3.0)),
        ("pow(T(1.5), T(x))", &|_, x| 1.5f64.powf(x)),
        ("hypot(T(x), T(i))", &|i, x| x.hypot(i as f64)),
        ("T(x) / T(i)", &|i, x| x / i as f64),
        ("fmod(T(x), T(0.75))", &|_, x| x % 0.75),
        ("floor(T(x)) + 32 * round(T(x))", &|_, x| x.floor() + 32.0 * x.round()),
        ("fmin(fmax(T(x), T(0)), T(1))", &|_, x| x.clamp(0.0, 1.0)),
    ];
    for (prelude, tolerance) in [("typedef float T;", 1e-6), ("typedef double T;", 2e-15)] {
        check((prelude, "double"), &inputs, cases, |a, b| {
            a == b || a.is_nan() && b.is_nan() || (a - b).abs() <= tolerance * b.abs()
        });
    }
}

#[test]
fn half_precision() {
    if gpus().is_empty() {
        return;
    }
    let prelude = "typedef _Float16 H; typedef H pair __attribute__((ext_vector_type(2)));
        __device__ float both(pair p) { asm(\"\" : \"+v\"(p)); return p.x + 64.0f * p.y; }";
    let inputs: Vec<f32> = (0..64).map(|i| (i - 30) as f32 / 4.0).collect();
    let cases: &[Case<f32>] = &[
        ("H(x) * H(3) - H(0.5)", &|_, x| x * 3.0 - 0.5),
        ("H(x) / H(i % 2 ? 4 : 8)", &|i, x| x / [8.0, 4.0][i % 2]),
        ("H(2048 + 2 * i + 0.75f)", &|i, _| (2048 + 2 * i) as f32),
        ("H(x) < H(1) ? short(H(x)) : 9", &|_, x| if x < 1.0 { x.trunc() } else { 9.0 }),
        ("both(pair{H(x), H(i)} * pair{2, -1} + pair{H(i), H(x)})", &|i, x| {
            (2.0 * x + i as f32) + 64.0 * (x - i as f32)
        }),
        ("both(-pair{H(x), H(i)}.yx + H(1))", &|i, x| (1.0 - i as f32) + 64.0 * (1.0 - x)),
    ];
    check((prelude, "float"), &inputs, cases, |a, b| a == b);
}

#[test]
fn lanes_exchange_values() {
    if gpus().first().is_none_or(|gpu| gpu.properties().wavefront_size != 64) {
        return test_support::not_run("needs wavefronts of 64");
    }
    let prelude =
        "#define dpp(control, rows) __builtin_amdgcn_update_dpp(7, x, control, rows, 15, false)";
    let inputs: Vec<u32> = (0..64).map(|lane| scrambled(lane) as u32).collect();
    let from = |lane: usize| inputs[lane];
    let odd_below = |lane| (0..lane).filter(|&lane| from(lane) % 2 == 1).count() as u32;
    let cases: &[Case<u32>] = &[
        ("__shfl_xor(x, 37)", &|i, _| from(i ^ 37)),
        ("__shfl_up(x, 3, 16)", &|i, _| from(if i % 16 < 3 { i } else { i - 3 })),
        ("__popcll(__ballot(x & 1) & ((1ull << i) - 1))", &|i, _| odd_below(i)),
        ("__builtin_amdgcn_readlane(x, 41)", &|_, _| from(41)),
        ("__builtin_amdgcn_ds_permute(4 * (i + 5), x)", &|i, _| from((i + 59) % 64)),
        ("__builtin_amdgcn_ds_swizzle(x, 0x101f)", &|i, _| from(i ^ 4)),
        ("dpp(0x1b, 15)", &|i, _| from(i ^ 3)),
        ("x + dpp(0x112, 15)", &|i, x| x.wrapping_add(if i % 16 < 2 { 7 } else { from(i - 2) })),
        ("dpp(0x123, 5)", &|i, _| if i & 16 == 0 { from(i & !15 | ((i + 13) % 16)) } else { 7 }),
        ("dpp(0x140, 15)", &|i, _| from(i ^ 15)),
    ];
    check((prelude, "unsigned"), &inputs, cases, |a, b| a == b);
}

#[test]
fn atomics_in_shared_and_global_memory() {
    if gpus().is_empty() {
        return;
    }
    let source = r#"
        __device__ void all(int* x, int i) {
            atomicAdd(x, i);
            atomicMin(x + 1, 50 - i);
            atomicMax((unsigned*)x + 2, 50 - i);
            atomicXor(x + 3, i * i);
            atomicAdd((float*)x + 4, 0.5f);
            for (int old = 0, seen; (seen = atomicCAS(x + 5, old, old + 2)) != old;) old = seen;
            atomicAdd((unsigned long long*)(x + 6), 1ull << 31);
        }
        extern "C" __global__ void kernel(int* x) {
            extern __shared__ int shared[];
            const int i = threadIdx.x;
            if (i < 8) shared[i] = 0;
            __syncthreads();
            all(shared, i);
            all(x, i);
            __syncthreads();
            if (i < 8) x[8 + i] = shared[i];
        }"#;
    let xor = (0..200).fold(0, |xor, i| xor ^ (i * i));
    let expected = [199 * 100, -149, -1, xor, 100f32.to_bits() as i32, 400, 0, 100];
    let grid = Grid::linear(200, 200).shared_bytes(32);
    assert_eq!(crate::run(source, grid, &[0; 16]).unwrap(), expected.repeat(2));
}

#[test]
fn a_buffer_loads_straight_to_shared_memory() {
    let source = r#"extern "C" __global__ void kernel(unsigned* x) {
        typedef unsigned words __attribute__((ext_vector_type(4)));
        const words first_ten = {unsigned(size_t(x)), unsigned(size_t(x) >> 32), 40, 0x20000};
        unsigned found;
        asm volatile("s_mov_b32 m0, 0\n buffer_load_dword %1, %2, 0 offen lds\n s_waitcnt 0\n"
                     "ds_read_b32 %0, %3\n s_waitcnt 0"
                     : "=v"(found)
                     : "v"(4 * threadIdx.x), "s"(first_ten), "v"(60 - 4 * threadIdx.x));
        x[threadIdx.x] = found;
    }"#;
    virtual_gpu::isolated().run(|| {
        let values: Vec<u32> = (1..=16).collect();
        let found = crate::run(source, Grid::linear(16, 16).shared_bytes(64), &values).unwrap();
        assert_eq!(found, [0, 0, 0, 0, 0, 0, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1]);
    });
}

#[test]
fn a_cooperative_grid_meets_at_its_barrier() {
    let source = r#"
        extern "C" __device__ void __ockl_grid_sync();
        extern "C" __global__ void kernel(unsigned* x) {
            const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
            for (int round = 0; round < 3; round++) {
                const unsigned next = x[(i + 128) % 512];
                __ockl_grid_sync();
                x[i] = next;
                __ockl_grid_sync();
            }
        }"#;
    virtual_gpu::isolated().run(|| {
        let mut values: Vec<u32> = (0..512).collect();
        let found = crate::run(source, Grid::linear(512, 128).cooperative(), &values).unwrap();
        values.rotate_left(3 * 128);
        assert_eq!(found, values);
    });
}

#[test]
fn a_kernel_prints() {
    let source = r#"extern "C" __global__ void kernel(int* x) {
        if (threadIdx.x == 70) printf("%s %d %.1f\n", "block", x[blockIdx.x], 2.5);
    }"#;
    let run = || drop(crate::run(source, Grid::linear(256, 128), &[4, 5]).unwrap());
    if let Some(outcome) = virtual_gpu::isolated().outcome(run) {
        let mut lines: Vec<_> = outcome.stdout.lines().collect();
        lines.sort();
        assert_eq!(lines, ["block 4 2.5", "block 5 2.5"], "{outcome:?}");
    }
}

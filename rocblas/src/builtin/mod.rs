//! The built-in engine: every routine on kernels of our own, compiled for the GPU at hand.
//!
//! The kernels take any strides, so one GEMM kernel also serves gemv, ger, syrk and most of trsm.

mod arguments;
mod launcher;
mod program;

use std::collections::HashMap;

use half::f16;
use hip::{Access, Queue, Result};
use hip_sys::Library;

use self::arguments::{Arguments, Matrix, Mode};
use self::launcher::{Launcher, THREADS};
use self::program::{Entry, Loaded};
use crate::call::{
    Address, Call, Diagonal, Gemm, Reduce, Reduction, Side, Syrk, Triangle, Trsm, Value, Vector,
};
use crate::element::{GemmType, ScalarType};
use crate::table::Table;

/// Room for one partial result of a reduction; see routines.hip.
type Partial = [u64; 4];

/// The order of the triangles that trsm solves by substitution. GEMM does the rest.
const SOLVED_ORDER: usize = 32;

#[derive(Default)]
pub(crate) struct Builtin {
    /// Spares each call the process-wide lock.
    kernels: HashMap<(Entry, GemmType), Loaded>,
}

impl Builtin {
    pub fn check_compiler() -> Result<()> {
        Library::Hiprtc.load()?;
        Ok(())
    }

    /// # Safety
    ///
    /// The call keeps the invariants of [`crate::call`] with the memory that `accesses` claim, and
    /// `table` is its own.
    #[inline(never)]
    pub unsafe fn submit(
        &mut self,
        queue: &Queue,
        accesses: &[Access],
        call: &Call,
        table: &Table,
    ) -> Result<()> {
        let is_reduction = matches!(call, Call::Reduce(_));
        let mut partials = is_reduction.then(|| queue.alloc::<Partial>(THREADS)).transpose()?;
        let partials = partials.as_mut().map(|partials| partials.view_mut());
        let extra = table.access().or(partials.as_ref().map(|partials| partials.access()));
        let accesses: Vec<Access> = accesses.iter().copied().chain(extra).collect();
        let mut launcher = Launcher { kernels: &mut self.kernels, queue, accesses: &accesses };
        let launcher = &mut launcher;

        // SAFETY: each arm gives its kernel exactly the elements that the call describes, with
        // one thread for each element that it writes.
        unsafe {
            match *call {
                Call::Gemm(ref call) => gemm(launcher, call, table.lists(), Mode::PLAIN),
                Call::Gemv(call) => gemm(launcher, &call.as_gemm(), None, Mode::PLAIN),
                Call::Ger(call) => gemm(launcher, &call.as_gemm(), None, Mode::PLAIN),
                Call::Syrk(Syrk { ty, triangle, n, k, alpha, a, beta, c }) => {
                    let [a, b, c] = [a, a.transposed(), c].map(|matrix| matrix.operand());
                    let call = Gemm { ty: ty.gemm(), m: n, n, k, batch: 1, alpha, a, b, beta, c };
                    let mode = if triangle == Triangle::Upper { Mode::UPPER } else { Mode::LOWER };
                    gemm(launcher, &call, None, mode)
                }
                Call::Axpy(call) => {
                    map(launcher, call.ty, vectors(Mode::AXPY, call.n, call.alpha, call.x, call.y))
                }
                Call::Scal(call) => {
                    map(launcher, call.ty, vectors(Mode::SCAL, call.n, call.alpha, call.x, call.x))
                }
                Call::Transfer(call) => {
                    let mode = if call.swap { Mode::SWAP } else { Mode::COPY };
                    map(launcher, call.ty, vectors(mode, call.n, Value::ZERO, call.x, call.y))
                }
                Call::Geam(call) => {
                    let [a, b, c] = [call.a, call.b, call.c].map(Matrix::of);
                    let (m, n, scaled) = (call.m, call.n, Arguments::scaled(call.alpha, call.beta));
                    map(launcher, call.ty, Arguments { a, b, c, m, n, ..scaled })
                }
                Call::Reduce(call) => {
                    let partials = partials.as_ref().expect("allocated for a reduction");
                    reduce(launcher, call, Address(partials.ptr().get().cast()))
                }
                Call::Trsm(call) => trsm(launcher, call),
            }
        }
    }
}

fn vectors(mode: Mode, len: usize, alpha: Value, x: Vector, y: Vector) -> Arguments {
    let (a, c) = (Matrix::column(x), Matrix::column(y));
    Arguments { a, c, m: len, n: 1, mode, ..Arguments::scaled(alpha, Value::ZERO) }
}

// Each function below is unsafe as `Launcher::launch` is: what its call or arguments describe must
// be claimed by the launcher, and keep the invariants of `crate::call`.

unsafe fn map(launcher: &mut Launcher, ty: ScalarType, arguments: Arguments) -> Result<()> {
    let blocks = [arguments.m.div_ceil(THREADS), arguments.n, 1];
    // SAFETY: one thread handles each element of C, and the matching ones of A and B.
    unsafe { launcher.launch(Entry::Map, ty.gemm(), blocks, arguments) }
}

unsafe fn gemm(
    launcher: &mut Launcher,
    call: &Gemm,
    lists: Option<[Address; 3]>,
    mode: Mode,
) -> Result<()> {
    let &Gemm { mut ty, m, n, k, batch, mut alpha, mut beta, .. } = call;
    if ty == GemmType::PureF16 {
        let widen = |value: Value| Value::new(value.get::<f16>().to_f32());
        (ty, alpha, beta) = (GemmType::F16, widen(alpha), widen(beta));
    }
    let operands = [&call.a, &call.b, &call.c];
    let [a, b, c] = [0, 1, 2].map(|i| Matrix::operand(operands[i], lists.map(|lists| lists[i])));
    let arguments = Arguments { a, b, c, m, n, k, mode, ..Arguments::scaled(alpha, beta) };
    // SAFETY: the arguments describe the call's matrices.
    unsafe { multiply(launcher, ty, batch, arguments) }
}

unsafe fn multiply(
    launcher: &mut Launcher,
    ty: GemmType,
    batch: usize,
    arguments: Arguments,
) -> Result<()> {
    let Arguments { m, n, .. } = arguments;
    let blocks = |tile: usize| [m.div_ceil(tile), n.div_ceil(tile), batch];
    // Large tiles pay only if they are mostly full, and leave no compute unit idle.
    let units = launcher.queue.device().properties().compute_units as usize;
    let large = program::has_large_tile(ty)
        && m.min(n) > 64
        && blocks(128).iter().product::<usize>() >= 2 * units;
    let (entry, tile) = if large { (Entry::Gemm128, 128) } else { (Entry::Gemm64, 64) };
    // SAFETY: one block handles each tile of C, and checks every index against m, n and k.
    unsafe { launcher.launch(entry, ty, blocks(tile), arguments) }
}

/// `partials` has room for `THREADS` partial results.
unsafe fn reduce(launcher: &mut Launcher, call: Reduce, partials: Address) -> Result<()> {
    let x = Matrix::column(call.x);
    let (mode, a, b) = match call.kind {
        Reduction::Dot { y, conjugate } => (Mode::DOT, x.conjugated(conjugate), Matrix::column(y)),
        Reduction::Nrm2 => (Mode::NRM2, x, x),
        Reduction::Asum => (Mode::ASUM, x, x),
        Reduction::Iamax => (Mode::IAMAX, x, x),
    };
    // The length alone decides the blocks, and so the order of the sum.
    let n = call.n.div_ceil(4 * THREADS).clamp(1, THREADS);
    let (ty, partials) = (call.ty.gemm(), Matrix::at(partials));
    let first = Arguments { a, b, c: partials, m: call.n, n, mode, ..Arguments::default() };
    let second = Arguments { a: partials, c: Matrix::at(call.result), ..first };
    // SAFETY: each of the `n` blocks writes its own partial; then one thread writes the result.
    unsafe {
        launcher.launch(Entry::Reduce, ty, [n, 1, 1], first)?;
        launcher.launch(Entry::Finish, ty, [1, 1, 1], second)
    }
}

unsafe fn trsm(launcher: &mut Launcher, call: Trsm) -> Result<()> {
    let (ty, element) = (call.ty.gemm(), call.ty.gemm().input());
    let (mut a, mut b, mut m, mut n) = (Matrix::of(call.a), Matrix::of(call.b), call.m, call.n);
    if call.alpha.is_zero() {
        // SAFETY: with zero factors, the kernel only writes zeros to B.
        return unsafe { map(launcher, call.ty, Arguments { c: b, m, n, ..Arguments::default() }) };
    }

    // Transposing the equation puts A on the left, and reversing the unknowns makes it lower.
    let (size, right) = (element.size(), call.side == Side::Right);
    if right {
        (a, b, m, n) = (a.transposed(), b.transposed(), n, m);
    }
    if (call.triangle == Triangle::Upper) ^ call.a.op.transpose ^ right {
        a = a.upside_down(m, size).transposed().upside_down(m, size).transposed();
        b = b.upside_down(m, size);
    }

    let mode = if call.diagonal == Diagonal::Unit { Mode::UNIT_DIAGONAL } else { Mode::PLAIN };
    for start in (0..m).step_by(SOLVED_ORDER) {
        let end = m.min(start + SOLVED_ORDER);
        // The first pass reaches every row of B, so it applies alpha.
        let scale = if start == 0 { call.alpha } else { Value::of(element, 1) };
        let (triangle, solved) = (a.from(start, start, size), b.from(start, 0, size));
        let scaled = Arguments::scaled(scale, Value::ZERO);
        let solve = Arguments { a: triangle, c: solved, m: end - start, n, mode, ..scaled };
        // SAFETY: one thread handles rows `start..end` of each column of B.
        unsafe { launcher.launch(Entry::Solve, ty, [n.div_ceil(THREADS), 1, 1], solve) }?;
        if end < m {
            let (a, c) = (a.from(end, start, size), b.from(end, 0, size));
            let scaled = Arguments::scaled(Value::of(element, -1), scale);
            let update = Arguments { a, b: solved, c, m: m - end, n, k: end - start, ..scaled };
            // SAFETY: this reads rows `start..end` of B, and writes the rows after them.
            unsafe { multiply(launcher, ty, 1, update) }?;
        }
    }
    Ok(())
}

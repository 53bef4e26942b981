// The routines that are not a GEMM. A vector is a matrix of one column.

template <class T> struct RealOf {
    typedef T Type;
};
template <class R> struct RealOf<Complex<R>> {
    typedef R Type;
};
typedef RealOf<Sum>::Type Real;

INLINE Real magnitude(Real x) { return x < 0 ? -x : x; }
INLINE Real magnitude(Complex<Real> x) { return magnitude(x.re) + magnitude(x.im); }

INLINE Real square(Real x) { return x * x; }
INLINE Real square(Complex<Real> x) { return x.re * x.re + x.im * x.im; }

INLINE float root(float x) { return __builtin_sqrtf(x); }
INLINE double root(double x) { return __builtin_sqrt(x); }

INLINE Real scaled(Real x, Real factor) { return x * factor; }
INLINE Complex<Real> scaled(Complex<Real> x, Real factor) { return {x.re * factor, x.im * factor}; }

INLINE Real divide(Real a, Real b) { return a / b; }
INLINE Complex<Real> divide(Complex<Real> a, Complex<Real> b) {
    // Scaled so that its larger part is 1, b can be squared.
    Real scale = magnitude(magnitude(b.re) > magnitude(b.im) ? b.re : b.im);
    Complex<Real> unit = {b.re / scale, -b.im / scale};
    Complex<Real> product = a * scaled(unit, 1 / square(unit));
    return {product.re / scale, product.im / scale};
}

// Element by element: geam in the plain mode, and axpy, scal, copy and swap.
KERNEL void map(Arguments args) {
    u64 i = (args.first_block[0] + blockIdx.x) * THREADS + threadIdx.x;
    u64 j = args.first_block[1] + blockIdx.y;
    if (i >= args.m) return;
    Sum alpha = args.alpha.value, beta = args.beta.value, value = {};
    Sum* c = args.c.at<Sum>(i, j);
    if (args.mode == PLAIN) {
        if (!is_zero(alpha)) value = alpha * args.a.get<Sum>(i, j);
        if (!is_zero(beta)) value = value + beta * args.b.get<Sum>(i, j);
    } else if (args.mode == SCAL) {
        value = alpha * *c;
    } else {
        value = args.a.get<Sum>(i, j);
        if (args.mode == AXPY) value = multiply_add(alpha, value, *c);
        if (args.mode == SWAP) *args.a.at<Sum>(i, j) = *c;
    }
    *c = value;
}

// nrm2 sorts elements into three ranges, which meet at 1 / EDGE and EDGE. It scales those of the
// outer two inwards by STEP, so that no square overflows or vanishes.
enum Range : u64 { SMALL, MEDIUM, LARGE };
constexpr Real EDGE = Real(sizeof(Real) == 4 ? 0x1p44 : 0x1p352), STEP = EDGE * EDGE;

INLINE Real scale_of(u64 range) { return range == SMALL ? STEP : range == LARGE ? 1 / STEP : 1; }

// Rescales a sum of squares for a range that is no lower than its own.
INLINE Real raised(Real squares, u64 from, u64 to) {
    Real factor = from == to ? 1 : from + 1 == to ? 1 / STEP : 0;
    return squares * factor * factor;
}

// What is known of some elements. Each mode uses only its own fields.
struct Partial {
    Sum dot;
    Real real;
    union {
        u64 position; // Of the greatest element, from 1; zero if there is none.
        u64 range;    // Of the greatest element, which `real` is scaled for.
    };
};
static_assert(sizeof(Partial) <= 32, "mod.rs allots this much to a partial");

INLINE void merge(Mode mode, Partial& into, const Partial& other) {
    if (mode == NRM2) {
        u64 range = into.range > other.range ? into.range : other.range;
        into.real = raised(into.real, into.range, range) + raised(other.real, other.range, range);
        into.range = range;
    } else if (mode != IAMAX) {
        into.dot = into.dot + other.dot;
        into.real += other.real;
    } else if (other.position != 0 &&
               (into.position == 0 || other.real > into.real ||
                (other.real == into.real && other.position < into.position))) {
        into.real = other.real;
        into.position = other.position;
    }
}

// Merges the block's partials in a fixed tree. Only thread 0 gets the whole.
INLINE void merge_block(Mode mode, Partial& mine) {
    __shared__ Partial partials[THREADS];
#pragma unroll 1
    for (unsigned half = THREADS / 2; half > 0; half /= 2) {
        if (half <= threadIdx.x && threadIdx.x < 2 * half) partials[threadIdx.x] = mine;
        __syncthreads();
        if (threadIdx.x < half) merge(mode, mine, partials[threadIdx.x + half]);
    }
}

// Reduces the m elements of A (and B) to one partial in C for each of the n blocks.
KERNEL void reduce(Arguments args) {
    Partial mine = {};
    for (u64 i = blockIdx.x * THREADS + threadIdx.x; i < args.m; i += args.n * THREADS) {
        Sum x = args.a.get<Sum>(i, 0);
        Partial one = {{}, magnitude(x), {i + 1}};
        if (args.mode == NRM2) {
            one.range = one.real < 1 / EDGE ? SMALL : one.real > EDGE ? LARGE : MEDIUM;
            one.real = square(scaled(x, scale_of(one.range)));
        }
        if (args.mode == DOT) one.dot = x * args.b.get<Sum>(i, 0);
        // A NaN compares with nothing, so it would hide the elements merged after it.
        if (args.mode == IAMAX && one.real != one.real) one.real = -1;
        merge(args.mode, mine, one);
    }
    merge_block(args.mode, mine);
    if (threadIdx.x == 0) ((Partial*)args.c.first)[blockIdx.x] = mine;
}

// Merges the n partials in A, at most one a thread, into the result in C.
KERNEL void finish(Arguments args) {
    Partial mine = {};
    if (threadIdx.x < args.n) mine = ((Partial*)args.a.first)[threadIdx.x];
    merge_block(args.mode, mine);
    if (threadIdx.x != 0) return;
    if (args.mode == DOT) *(Sum*)args.c.first = mine.dot;
    if (args.mode == NRM2) *(Real*)args.c.first = root(mine.real) / scale_of(mine.range);
    if (args.mode == ASUM) *(Real*)args.c.first = mine.real;
    if (args.mode == IAMAX) *(u64*)args.c.first = mine.position;
}

// Solves A X = alpha C in place for a small lower triangle A of order m, one column a thread.
KERNEL void solve(Arguments args) {
    u64 j = (args.first_block[0] + blockIdx.x) * THREADS + threadIdx.x;
    if (j >= args.n) return;
    for (unsigned i = 0; i < unsigned(args.m); i++) {
        Sum x = args.alpha.value * *args.c.at<Sum>(i, j);
#pragma unroll 1
        for (unsigned l = 0; l < i; l++) x = x - args.a.get<Sum>(i, l) * *args.c.at<Sum>(l, j);
        *args.c.at<Sum>(i, j) = args.mode == UNIT_DIAGONAL ? x : divide(x, args.a.get<Sum>(i, i));
    }
}

// What the built-in kernels share: element types, arithmetic and the argument block.
//
// INPUT, OUTPUT and SUM name the types of one program. Nothing here or in the kernels depends on
// the wavefront size: threads meet only through shared memory and barriers.

typedef unsigned long long u64;
typedef long long i64;

#define INLINE __device__ inline __attribute__((always_inline))
#define KERNEL extern "C" __global__ __launch_bounds__(THREADS)

constexpr unsigned THREADS = 256;

struct Bf16 {
    unsigned short bits;
};

template <class R> struct Complex {
    R re, im;
};

typedef _Float16 F16;
typedef float F32;
typedef double F64;
typedef signed char I8;
typedef unsigned I32; // Unsigned, so that sums wrap.
typedef Complex<float> C32;
typedef Complex<double> C64;

typedef INPUT Input;
typedef OUTPUT Output;
typedef SUM Sum;

template <class T> INLINE T widen(T x) { return x; }
INLINE float widen(F16 x) { return x; }
INLINE float widen(Bf16 x) { return __builtin_bit_cast(float, unsigned(x.bits) << 16); }
INLINE I32 widen(I8 x) { return x; }

template <class T> INLINE void store(T* to, T x) { *to = x; }
INLINE void store(F16* to, float x) { *to = F16(x); }
INLINE void store(Bf16* to, float x) {
    unsigned bits = __builtin_bit_cast(unsigned, x);
    // To nearest, ties to even. A NaN could round up into the sign, so it is made quiet instead.
    to->bits = (x != x ? bits | 0x400000 : bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}

template <class T> INLINE bool is_zero(T x) { return x == 0; }
template <class R> INLINE bool is_zero(Complex<R> x) { return x.re == 0 && x.im == 0; }

template <class T> INLINE T conjugate_if(bool, T x) { return x; }
template <class R> INLINE Complex<R> conjugate_if(bool yes, Complex<R> x) {
    return {x.re, yes ? -x.im : x.im};
}

template <class R> INLINE Complex<R> operator+(Complex<R> a, Complex<R> b) {
    return {a.re + b.re, a.im + b.im};
}
template <class R> INLINE Complex<R> operator-(Complex<R> a, Complex<R> b) {
    return {a.re - b.re, a.im - b.im};
}
template <class R> INLINE Complex<R> operator*(Complex<R> a, Complex<R> b) {
    return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

// a * b + c, where a and b are widened inputs.
template <class T> INLINE T multiply_add(T a, T b, T c) { return a * b + c; }
template <class R> INLINE Complex<R> multiply_add(Complex<R> a, Complex<R> b, Complex<R> c) {
    return {c.re + a.re * b.re - a.im * b.im, c.im + a.re * b.im + a.im * b.re};
}
// Showing that the factors fit 24 bits selects a multiplier four times as fast.
INLINE I32 multiply_add(I32 a, I32 b, I32 c) { return (int(a << 8) >> 8) * (int(b << 8) >> 8) + c; }

// The remaining types mirror arguments.rs.

struct Matrix {
    void* first;
    i64 row_step, column_step, batch_step;
    unsigned conjugate;
    unsigned listed; // `first` points at one pointer for each matrix of the batch.

    template <class T> INLINE T* at(u64 row, u64 column) const {
        return (T*)first + i64(row) * row_step + i64(column) * column_step;
    }

    template <class T> INLINE T get(u64 row, u64 column) const {
        return conjugate_if(conjugate, *at<T>(row, column));
    }

    template <class T> INLINE Matrix of_batch(u64 index) const {
        // Without the address space, every access would be a slower flat one.
        typedef __attribute__((address_space(1))) T* Global;
        Matrix one = *this;
        one.first = listed ? (T*)((Global*)first)[index] : (T*)first + i64(index) * batch_step;
        return one;
    }
};

union Value {
    Sum value;
    u64 bytes[2];
};

enum Mode : u64 {
    PLAIN,
    UPPER, LOWER,           // gemm
    AXPY, SCAL, COPY, SWAP, // map
    DOT, NRM2, ASUM, IAMAX, // reduce
    UNIT_DIAGONAL,          // solve
};

struct Arguments {
    Matrix a, b, c;
    Value alpha, beta;
    u64 m, n, k;
    u64 first_block[3]; // A grid past the launch limits is run in parts.
    Mode mode;
};

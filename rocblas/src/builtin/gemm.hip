// C = alpha A B + beta C, for any strides.
//
// A block of 16 x 16 threads owns a square tile of C. It walks along k in slabs: each is staged in
// shared memory, already widened, while the next is fetched into registers. A thread sums its
// elements in the order of k, so results do not depend on the tile size or on timing.

// A thread owns runs of RUN adjacent rows and columns, which it reads from a slab in one access.
constexpr unsigned RUN = 4;
constexpr unsigned SPAN = 16 * RUN;

struct alignas(16) Run {
    Sum at[RUN];
};

// DEPTH values of k for TILE rows of A or columns of B. The spare run spreads banks.
template <unsigned TILE, unsigned DEPTH> struct Slab {
    Run runs[DEPTH][TILE / RUN + 1];
};

// One thread's share of moving slabs from a matrix. A "line" is a row of A or a column of B.
template <unsigned TILE, unsigned DEPTH> struct Loader {
    static constexpr unsigned COUNT = TILE * DEPTH / THREADS;

    const Input* next;
    i64 element_step, slab_step;
    unsigned line, depth, line_gap, depth_gap, lines;
    Input held[COUNT];

    INLINE Loader(const Input* corner, i64 line_step, i64 k_step, u64 lines_left) {
        // Neighbouring threads read neighbouring addresses, whichever way the matrix is stored.
        bool along_k = k_step == 1 || k_step == -1;
        line = along_k ? threadIdx.x / DEPTH : threadIdx.x % TILE;
        depth = along_k ? threadIdx.x % DEPTH : threadIdx.x / TILE;
        line_gap = along_k ? THREADS / DEPTH : 0;
        depth_gap = along_k ? 0 : THREADS / TILE;
        lines = lines_left < TILE ? lines_left : TILE;
        next = corner + line * line_step + depth * k_step;
        element_step = line_gap * line_step + depth_gap * k_step;
        slab_step = DEPTH * k_step;
    }

    // Reads the next slab, of which `depths` exist. What lies outside the matrix reads as zero.
    INLINE void fetch(unsigned depths) {
        const Input* from = next;
#pragma unroll
        for (unsigned e = 0; e < COUNT; e++, from += element_step) {
            held[e] = Input{};
            if (line + e * line_gap < lines && depth + e * depth_gap < depths) held[e] = *from;
        }
        next += slab_step;
    }

    INLINE void stage(Slab<TILE, DEPTH>& slab, bool conjugate) const {
#pragma unroll
        for (unsigned e = 0; e < COUNT; e++) {
            unsigned l = line + e * line_gap;
            slab.runs[depth + e * depth_gap][l / RUN].at[l % RUN] =
                conjugate_if(conjugate, widen(held[e]));
        }
    }
};

// Scales one thread's sums into C. `row` and `column` are those of its first element.
template <unsigned OWN>
INLINE void write_sums(const Arguments& args, u64 batch, u64 row, u64 column,
                       const Sum (&sums)[OWN][OWN]) {
    constexpr i64 FAR = 1 << 20; // Beyond any tile.
    auto clamp = [](i64 x) { return int(x < -FAR ? -FAR : x > FAR ? FAR : x); };
    int rows = clamp(args.m - row), columns = clamp(args.n - column);
    int diagonal = clamp(column - row);
    Matrix c = args.c.of_batch<Output>(batch);
    bool overwrite = is_zero(args.beta.value);
#pragma unroll
    for (unsigned j = 0; j < OWN; j++) {
        int across = j / RUN * SPAN + j % RUN;
        int begin = args.mode == LOWER ? diagonal + across : 0;
        int end = args.mode == UPPER && diagonal + across < rows ? diagonal + across + 1 : rows;
        if (across >= columns) return;
        Output* to = c.at<Output>(row, column + across);
#pragma unroll
        for (unsigned i = 0; i < OWN; i++) {
            int down = i / RUN * SPAN + i % RUN;
            if (begin <= down && down < end) {
                Sum value = args.alpha.value * sums[j][i];
                store(to, overwrite ? value : value + args.beta.value * widen(*to));
            }
            to += (i % RUN + 1 < RUN ? 1 : SPAN - RUN + 1) * c.row_step;
        }
    }
}

template <unsigned TILE, unsigned DEPTH> INLINE void multiply(const Arguments& args) {
    constexpr unsigned RUNS = TILE / SPAN, OWN = RUNS * RUN;
    __shared__ Slab<TILE, DEPTH> a_slab, b_slab;

    u64 row = (args.first_block[0] + blockIdx.x) * TILE;
    u64 column = (args.first_block[1] + blockIdx.y) * TILE;
    u64 batch = args.first_block[2] + blockIdx.z;
    if (args.mode == UPPER ? row > column : args.mode == LOWER && row < column) return;

    Loader<TILE, DEPTH> a(args.a.of_batch<Input>(batch).at<Input>(row, 0), args.a.row_step,
                          args.a.column_step, args.m - row);
    Loader<TILE, DEPTH> b(args.b.of_batch<Input>(batch).at<Input>(0, column), args.b.column_step,
                          args.b.row_step, args.n - column);
    unsigned x = threadIdx.x % 16, y = threadIdx.x / 16;
    Sum sums[OWN][OWN] = {};

    u64 left = args.k;
    unsigned depths = left < DEPTH ? left : DEPTH;
    a.fetch(depths);
    b.fetch(depths);
    while (depths > 0) {
        a.stage(a_slab, args.a.conjugate);
        b.stage(b_slab, args.b.conjugate);
        __syncthreads();

        unsigned staged = depths;
        left -= staged;
        depths = left < DEPTH ? left : DEPTH;
        a.fetch(depths);
        b.fetch(depths);

        // Steps past `staged` add zeros; they run only to round up to the unrolling.
        constexpr unsigned UNROLL = sizeof(Sum) * OWN > 32 ? 1 : 2;
#pragma unroll 1
        for (unsigned first = 0; first < staged; first += UNROLL) {
#pragma unroll
            for (unsigned d = 0; d < UNROLL; d++) {
                Run a_runs[RUNS], b_runs[RUNS];
#pragma unroll
                for (unsigned r = 0; r < RUNS; r++) {
                    a_runs[r] = a_slab.runs[first + d][r * 16 + x];
                    b_runs[r] = b_slab.runs[first + d][r * 16 + y];
                }
#pragma unroll
                for (unsigned j = 0; j < OWN; j++) {
#pragma unroll
                    for (unsigned i = 0; i < OWN; i++) {
                        sums[j][i] = multiply_add(a_runs[i / RUN].at[i % RUN],
                                                  b_runs[j / RUN].at[j % RUN], sums[j][i]);
                    }
                }
            }
        }
        __syncthreads();
    }
    write_sums(args, batch, row + x * RUN, column + y * RUN, sums);
}

// 4 x 4 sums a thread.
KERNEL void gemm_64(Arguments args) { multiply<64, sizeof(Sum) == 4 ? 16 : 8>(args); }

#if LARGE_TILE
// 8 x 8 sums a thread, which halves the shared-memory reads for each multiplication.
KERNEL void gemm_128(Arguments args) { multiply<128, 8>(args); }
#endif

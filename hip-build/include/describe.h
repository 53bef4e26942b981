// Has the compiler spell out each kernel's parameter types and struct layouts.
//
// hip-build reads that text from an object file and writes the Rust types from it. Every GPU
// compiler then has to arrive at the same text. It includes nothing, since hiprtc has no headers.
//
//   i4, u4, f4, b2,     signed, unsigned, float and bfloat numbers, with their size in bytes
//   a3,T                an array or a vector type
//   rT  wT              a pointer to const, and any other pointer
//   p8,                 a pointer that is itself data, with its size
//   s7,24,8, 0,T 8,T    the file's struct number 7: size, alignment, and each field's offset
//   ?                   anything else
//   ;                   ends a kernel

struct __half;
struct __half2;
struct __hip_bfloat16;
struct hip_bfloat16;

namespace hip_describe {

using Size = decltype(sizeof(0));

template <Size capacity>
struct Text {
    char characters[capacity] = {};
    Size length = 0;

    constexpr void put(char character) {
        if (length < capacity) characters[length] = character;
        length++;
    }
    constexpr void digits(Size number) {
        if (number > 9) digits(number / 10);
        put(char('0' + number % 10));
    }
    constexpr void number(Size number) { digits(number), put(','); }
    constexpr void put(char tag, Size size) { put(tag), number(size); }

    constexpr bool is(const char* expected) const {
        for (Size i = 0; i < capacity; i++)
            if (characters[i] != expected[i]) return false;
        return true;
    }
};

// hip-build specialises this for each struct of the file. `Lazy` defers the checks on a struct
// until a kernel takes it.
template <class T, class Lazy = void>
struct Type {
    template <class Out>
    static constexpr void put(Out& out) {
        if constexpr (__is_enum(T))
            Type<__underlying_type(T)>::put(out);
        else
            out.put('?');
    }
};

template <char tag, Size size>
struct Scalar {
    template <class Out>
    static constexpr void put(Out& out) { out.put(tag, size); }
};

template <class T, Size count>
struct Array {
    template <class Out>
    static constexpr void put(Out& out) { out.put('a', count), Type<T>::put(out); }
};

template <> struct Type<void> : Scalar<'u', 1> {};
template <> struct Type<bool> : Scalar<'u', 1> {};
template <> struct Type<char> : Scalar<'i', 1> {};
template <> struct Type<signed char> : Scalar<'i', 1> {};
template <> struct Type<short> : Scalar<'i', 2> {};
template <> struct Type<int> : Scalar<'i', 4> {};
template <> struct Type<long> : Scalar<'i', sizeof(long)> {};
template <> struct Type<long long> : Scalar<'i', 8> {};
template <> struct Type<unsigned char> : Scalar<'u', 1> {};
template <> struct Type<unsigned short> : Scalar<'u', 2> {};
template <> struct Type<unsigned> : Scalar<'u', 4> {};
template <> struct Type<unsigned long> : Scalar<'u', sizeof(long)> {};
template <> struct Type<unsigned long long> : Scalar<'u', 8> {};
template <> struct Type<float> : Scalar<'f', 4> {};
template <> struct Type<double> : Scalar<'f', 8> {};
template <> struct Type<__half> : Scalar<'f', 2> {};
template <> struct Type<__half2> : Array<__half, 2> {};
template <> struct Type<__hip_bfloat16> : Scalar<'b', 2> {};
template <> struct Type<hip_bfloat16> : Scalar<'b', 2> {};
template <> struct Type<dim3> : Array<unsigned, 3> {};
#ifdef __FLT16_MAX__
template <> struct Type<_Float16> : Scalar<'f', 2> {};
#endif
template <class T> struct Type<T*> : Scalar<'p', sizeof(T*)> {};
template <class T, Size count> struct Type<T[count]> : Array<T, count> {};
template <class T, unsigned count>
struct Type<HIP_vector_type<T, count>> : Array<T, sizeof(HIP_vector_type<T, count>) / sizeof(T)> {};

template <class T> struct Bare { using Is = T; };
template <class T> struct Bare<const T> { using Is = T; };
template <class T> struct Bare<volatile T> { using Is = T; };
template <class T> struct Bare<const volatile T> { using Is = T; };
template <class T> struct Bare<T* __restrict> { using Is = T*; };
template <class T> using Data = Type<typename Bare<T>::Is>;

template <class T, class Lazy> struct Defer { using Is = T; };

template <char tag, class T>
struct Pointer {
    template <class Out>
    static constexpr void put(Out& out) { out.put(tag), Data<T>::put(out); }
};

template <class T> struct Parameter : Type<T> {};
template <class T> struct Parameter<T*> : Pointer<'w', T> {};
template <class T> struct Parameter<const T*> : Pointer<'r', T> {};

template <class Signature> struct Kernel;
template <bool is_noexcept, class... P>
struct Kernel<void (*)(P...) noexcept(is_noexcept)> {
    template <class Out>
    static constexpr void put(Out& out) { (Parameter<P>::put(out), ...), out.put(';'); }
};

template <Size capacity, class... Signatures>
constexpr Text<capacity> write() {
    Text<capacity> out;
    for (const char* start = "hip-build describes:"; *start; start++) out.put(*start);
    (Kernel<Signatures>::put(out), ...);
    return out;
}

template <class... Signatures>
constexpr auto describe() { return write<write<1, Signatures...>().length + 1, Signatures...>(); }

}  // namespace hip_describe

// What the kernels need to run on the host. Shuffles go through shared memory, as on OpenCL.
// common.h follows.

typedef unsigned long u64;
typedef long i64;
typedef unsigned long size_t;
struct alignas(16) u128 { u64 low, high; };

extern "C" unsigned standin_group, standin_member;
extern "C" void *standin_at(u64 address, u64 bytes, u64 alignment);
extern "C" void *standin_shared(void *memory, u64 bytes, int touch);
extern "C" void standin_barrier(u64 site);

#define KERNEL extern "C"
#define INLINE static inline
#define GLOBAL
#define GROUP standin_group
#define MEMBER standin_member
#define AT(type, vector, index) (*(type *)standin_at((u64)(vector) + (index) * sizeof(type), sizeof(type), alignof(type)))
#define UNROLLED
#define ROLLED

// The numbers are those of Touch in machine.h.
#define SHARED static
#define LOCAL
#define TOUCH(element, touch) ((decltype(&element))standin_shared(&element, sizeof element, touch))
#define GET(shared, index) (*TOUCH(shared[index], 0))
#define PUT(shared, index, value) *TOUCH(shared[index], 1) = value
#define SLOT(shared, index) TOUCH(shared[index], 2)
#define BARRIER standin_barrier(__COUNTER__)
#define ATOMIC(op, bits, pointer, value) atomic_##op<u##bits>(pointer, value)
template <class T> INLINE T exchanged(T *p, T x) { T old = *p; return *p = x, old; }
template <class T> INLINE T atomic_add(T *p, T x) { return exchanged(p, *p + x); }
template <class T> INLINE T atomic_or(T *p, T x) { return exchanged(p, *p | x); }
template <class T> INLINE T atomic_min(T *p, T x) { return exchanged(p, x < *p ? x : *p); }
template <class T> INLINE T atomic_max(T *p, T x) { return exchanged(p, x > *p ? x : *p); }

#define bits_f32(x) __builtin_bit_cast(float, (unsigned)(x))
#define bits_u32(x) __builtin_bit_cast(unsigned, x)
#define bits_f64(x) __builtin_bit_cast(double, (u64)(x))
#define bits_u64(x) __builtin_bit_cast(u64, x)
#define onescount_u32 __builtin_popcount
#define onescount_u64 __builtin_popcountl
#define leadingzeros_u32(x) ((x) ? __builtin_clz(x) : 32)
#define leadingzeros_u64(x) ((x) ? __builtin_clzl(x) : 64)
#define mulhigh_u32(a, b) (unsigned)((u64)(a) * (b) >> 32)
#define mulhigh_u64(a, b) (u64)((unsigned __int128)(a) * (b) >> 64)
#define fma_f32 __builtin_fmaf
#define fma_f64 __builtin_fma
#define sqrt_f32 __builtin_sqrtf
#define sqrt_f64 __builtin_sqrt
#define rint_f32 __builtin_rintf
#define rint_f64 __builtin_rint
#define floor_f32 __builtin_floorf
#define floor_f64 __builtin_floor
#define ceil_f32 __builtin_ceilf
#define ceil_f64 __builtin_ceil
#define trunc_f32 __builtin_truncf
#define trunc_f64 __builtin_trunc

// Past the first two, a kernel may not rely on what a value out of range gives, so here it gives nonsense.
INLINE int f32_to_i32(float x) { return x != x ? 0 : x >= 0x1p31f ? 0x7fffffff : x < -0x1p31f ? -0x7fffffff - 1 : (int)x; }
INLINE unsigned f32_to_u32(float x) { return x >= 0x1p32f ? -1u : x > 0 ? (unsigned)x : 0; }
template <class Int> INLINE Int whole(double x) {
	const double beyond = 2.0 * (double)(1ul << (8 * sizeof(Int) - 1 - (Int(-1) < 0)));
	return __builtin_trunc(x) >= (Int(-1) < 0 ? -beyond : 0) && x < beyond ? (Int)x : (Int)0x5a5a5a5a;
}
#define f32_to_i64 whole<i64>
#define f32_to_u64 whole<u64>
#define f64_to_i32 whole<int>
#define f64_to_u32 whole<unsigned>
#define f64_to_i64 whole<i64>
#define f64_to_u64 whole<u64>

// Conversions lose a NaN's sign and payload, as a GPU's may.
INLINE double f32_to_f64(float x) { return x != x ? bits_f64(-1ul >> 1) : x; }
INLINE float f64_to_f32(double x) { return x != x ? bits_f32(0x7fffffff) : (float)x; }
INLINE unsigned short f32_to_half(float x) { return x != x ? 0x7fff : __builtin_bit_cast(unsigned short, (_Float16)x); }
INLINE float half_to_f32(unsigned short bits) { return f64_to_f32(__builtin_bit_cast(_Float16, bits)); }

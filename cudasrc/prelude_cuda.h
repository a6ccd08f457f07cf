// What the kernels need from CUDA. common.h follows.

typedef unsigned long long u64;
typedef long long i64;
typedef uint4 u128;

#define KERNEL extern "C" __global__ __launch_bounds__(GROUP_SIZE)
#define ROOMY_KERNEL extern "C" __global__ __launch_bounds__(GROUP_SIZE, 1)
#define INLINE static __device__ __forceinline__
#define GLOBAL
#define GROUP blockIdx.x
#define MEMBER threadIdx.x
#define AT(type, vector, index) (((type *)(vector))[index])
#define UNROLLED _Pragma("unroll")
#define ROLLED _Pragma("unroll 1")

#define SHARED __shared__
#define BARRIER __syncthreads()
#define SHUFFLES
#define SHUFFLE(value, from) __shfl_sync(0xffffffffu, value, from)
#define ATOMIC(op, bits, pointer, value) atomic_##op(pointer, (u##bits)(value))
#define atomic_add atomicAdd
#define atomic_min atomicMin
#define atomic_max atomicMax
#define atomic_or atomicOr

#define bits_f32 __uint_as_float
#define bits_u32 __float_as_uint
#define bits_f64(x) __longlong_as_double((i64)(x))
#define bits_u64(x) (u64)__double_as_longlong(x)
#define onescount_u32 __popc
#define onescount_u64 __popcll
#define leadingzeros_u32(x) __clz((int)(x))
#define leadingzeros_u64(x) __clzll((i64)(x))
#define mulhigh_u32 __umulhi
#define mulhigh_u64 __umul64hi
#define fma_f32 __fmaf_rn
#define fma_f64 __fma_rn
#define sqrt_f32 __fsqrt_rn
#define sqrt_f64 __dsqrt_rn
#define rint_f32 rintf
#define rint_f64 rint
#define floor_f32 floorf
#define floor_f64 floor
#define ceil_f32 ceilf
#define ceil_f64 ceil
#define trunc_f32 truncf
#define trunc_f64 trunc
#define f32_to_f64 (double)
#define f64_to_f32 __double2float_rn

#define CONVERSION(name, To, toRegister, From, fromRegister, instruction) \
	INLINE To name(From x) { \
		To y; \
		asm(instruction " %0, %1;" : "=" toRegister(y) : fromRegister(x)); \
		return y; \
	}
CONVERSION(f32_to_half, unsigned short, "h", float, "f", "cvt.rn.f16.f32")
CONVERSION(half_to_f32, float, "f", unsigned short, "h", "cvt.f32.f16")

// Casts and intrinsics are undefined out of range, where the instruction clamps. Only the
// first two make 0 of a NaN.
CONVERSION(f32_to_i32, int, "r", float, "f", "cvt.rzi.s32.f32")
CONVERSION(f32_to_u32, unsigned, "r", float, "f", "cvt.rzi.u32.f32")
CONVERSION(f32_to_i64, i64, "l", float, "f", "cvt.rzi.s64.f32")
CONVERSION(f32_to_u64, u64, "l", float, "f", "cvt.rzi.u64.f32")
CONVERSION(f64_to_i32, int, "r", double, "d", "cvt.rzi.s32.f64")
CONVERSION(f64_to_u32, unsigned, "r", double, "d", "cvt.rzi.u32.f64")
CONVERSION(f64_to_i64, i64, "l", double, "d", "cvt.rzi.s64.f64")
CONVERSION(f64_to_u64, u64, "l", double, "d", "cvt.rzi.u64.f64")

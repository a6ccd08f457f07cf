// What the kernels need from OpenCL C 1.2. common.h follows.

#pragma OPENCL FP_CONTRACT OFF
#ifndef NO_FLOAT64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#ifdef cl_khr_int64_extended_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#endif

typedef ulong u64;
typedef long i64;
typedef uint4 u128;

#define KERNEL __kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))
#define INLINE static inline __attribute__((always_inline))
#define GLOBAL __global
#define GROUP ((u32)get_group_id(0))
#define MEMBER ((u32)get_local_id(0))
#define AT(type, vector, index) (((__global type *)(vector))[index])
#define UNROLLED _Pragma("unroll")
#define ROLLED _Pragma("unroll 1")

#define SHARED __local
#define LOCAL __local
#define BARRIER barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define ATOMIC(op, bits, pointer, value) ATOMIC##bits(_##op)(pointer, (u##bits)(value))
#define ATOMIC32(op) atomic##op
#define ATOMIC64(op) atom##op

#define bits_f32 as_float
#define bits_u32 as_uint
#define bits_f64 as_double
#define bits_u64 as_ulong
#define onescount_u32 popcount
#define onescount_u64 popcount
#define leadingzeros_u32 clz
#define leadingzeros_u64 clz
#define mulhigh_u32 mul_hi
#define mulhigh_u64 mul_hi
#define fma_f32 fma
#define fma_f64 fma
#define sqrt_f32 sqrt
#define sqrt_f64 sqrt
#define rint_f32 rint
#define rint_f64 rint
#define floor_f32 floor
#define floor_f64 floor
#define ceil_f32 ceil
#define ceil_f64 ceil
#define trunc_f32 trunc
#define trunc_f64 trunc

// Unlike a cast, these are defined for every value. The first two clamp, with NaN as 0.
#define f32_to_i32 convert_int_sat
#define f32_to_u32 convert_uint_sat
#define f32_to_i64 convert_long_sat
#define f32_to_u64 convert_ulong_sat
#define f64_to_i32 convert_int_sat
#define f64_to_u32 convert_uint_sat
#define f64_to_i64 convert_long_sat
#define f64_to_u64 convert_ulong_sat
#define f32_to_f64 (double)
#define f64_to_f32 (float)

#if defined(__F16C__) && defined(__FLT16_MAX__) && !defined(STANDARD_HALF)
// On x86, PoCL's standard functions for this are long, where the processor has instructions.
INLINE ushort f32_to_half(float x) { return __builtin_astype((_Float16)x, ushort); }
INLINE float half_to_f32(ushort bits) { return __builtin_astype(bits, _Float16); }
#else
INLINE ushort f32_to_half(float x) {
	ushort bits;
	vstore_half_rte(x, 0, (__private half *)&bits);
	return bits;
}

INLINE float half_to_f32(ushort bits) { return vload_half(0, (const __private half *)&bits); }
#endif

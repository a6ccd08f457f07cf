// What the C loops share.
#include <complex.h>
#include <math.h>
#include <stdint.h>
#include <string.h>
#ifdef __AVX2__
#include <immintrin.h>
#endif

typedef struct { _Float16 re, im; } Complex32;
typedef struct { float re, im; } complex64;
typedef struct { double re, im; } complex128;

static inline float from_bfloat16(uint16_t x) {
    union { uint32_t bits; float value; } wide = {(uint32_t)x << 16};
    return wide.value;
}

static inline uint16_t to_bfloat16(float x) {
    union { float value; uint32_t bits; } wide = {x};
    return x != x ? 0x7fc0 : (wide.bits + 0x7fff + (wide.bits >> 16 & 1)) >> 16;
}

#define MIN(x, y) ((y) < (x) ? (y) : (x))
#define MAX(x, y) ((y) > (x) ? (y) : (x))

// The bits of an integer without its sign extended, and sums that stop at the ends of its range.
#define BITS(x) ((uint64_t)(x) & -1ull >> (64 - 8 * sizeof(x)))
#define HIGHEST(x) ((typeof(x))(-1ull >> (64 - 8 * sizeof(x) + ((typeof(x))-1 < 0))))
#define ADD_SAT(x, y) ({ typeof(x) s = (x) + (y); (s < (x)) == ((y) < 0) ? s : (y) < 0 ? ~HIGHEST(x) : HIGHEST(x); })
#define SUB_SAT(x, y) ({ typeof(x) s = (x) - (y); (s > (x)) == ((y) < 0) ? s : (y) < 0 ? HIGHEST(x) : ~HIGHEST(x); })

// LOOP marks a loop written by hand, so that the compiler cannot merge its repeats.
#define LOOP static __attribute__((noipa, unused)) void
#define EACH(i, n) for (long i = 0; i < (n); i++)

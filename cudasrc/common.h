// What the kernels need that every back end spells alike. It follows a prelude.

typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned int u32;
typedef signed char i8;
typedef short i16;
typedef int i32;
typedef float f32;
#ifndef NO_FLOAT64
typedef double f64;
#endif

// OpenCL cannot point into a buffer from the host, so an offset comes with each.
#define VECTOR(name) GLOBAL u8 *name, u64 name##_offset
#define OPEN(name) name += name##_offset

// A thread's own array, and the wide access that starts at an element of a buffer.
#define ARRAY(type, length, chunk) union { chunk whole[length * sizeof(type) / sizeof(chunk)]; type part[length]; }
#define CHUNK(chunk, type, vector, index) AT(chunk, vector + (index) * sizeof(type), 0)

#ifndef ROOMY_KERNEL
#define ROOMY_KERNEL KERNEL
#endif

#ifndef IN_TURN
#define IN_TURN 0
#endif

#ifndef GET
#define GET(shared, index) shared[index]
#define PUT(shared, index, value) shared[index] = value
#define SLOT(shared, index) &shared[index]
#endif

#ifndef SHUFFLE
// Without an instruction for it, a shuffle goes through shared memory.
#define SHUFFLES SHARED u64 exchange[GROUP_SIZE]
#define SHUFFLE(value, from) shuffle_through(exchange, value, from)
INLINE u64 shuffle_through(LOCAL u64 *exchange, u64 value, u32 from) {
	PUT(exchange, MEMBER, value);
	BARRIER;
	value = GET(exchange, MEMBER / WARP_SIZE * WARP_SIZE + from % WARP_SIZE);
	BARRIER;
	return value;
}
#endif

// C leaves a count of the width or more undefined, and OpenCL wraps it.
INLINE u32 shl_u32(u32 x, u32 count) { return count < 32 ? x << count : 0; }
INLINE u64 shl_u64(u64 x, u64 count) { return count < 64 ? x << count : 0; }
INLINE u32 shr_u32(u32 x, u32 count) { return count < 32 ? x >> count : 0; }
INLINE u64 shr_u64(u64 x, u64 count) { return count < 64 ? x >> count : 0; }
INLINE u32 shr_i32(u32 x, u32 count) { return (i32)x >> (count < 32 ? count : 31); }
INLINE u64 shr_i64(u64 x, u64 count) { return (i64)x >> (count < 64 ? count : 63); }

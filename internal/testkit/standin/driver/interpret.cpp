// Runs PTX as its manual says. Wherever that leaves a NaN open, its sign and payload are lost.

#include <cuda_fp8.h>

#include <cmath>
#include <cstring>

#include "ptx.h"

namespace {

typedef __int128 Whole; // holds a signed or unsigned operand alike
const u64 unspecified = 0x5a5a5a5a5a5a5a5a;

inline u64 extend(u64 x, Type t) {
	int spare = 64 - t.bits;
	return t.kind == 's' ? u64(int64_t(x << spare) >> spare) : x << spare >> spare;
}

inline Whole whole(u64 x, Type t) { return t.kind == 's' ? Whole(int64_t(extend(x, t))) : Whole(extend(x, t)); }

inline double real(u64 x, int bits) {
	if (bits == 16) return __builtin_bit_cast(_Float16, uint16_t(x));
	return bits == 32 ? __builtin_bit_cast(float, uint32_t(x)) : __builtin_bit_cast(double, x);
}

// Rounding once more from double changes no sum, product, quotient or root of floats.
template <class Number> inline u64 rounded(Number x, int bits) {
	if (x != x) return -1ul >> (65 - bits);
	if (bits == 16) return __builtin_bit_cast(uint16_t, _Float16(float(x)));
	return bits == 32 ? __builtin_bit_cast(uint32_t, float(x)) : __builtin_bit_cast(u64, double(x));
}

template <class Number> inline bool compare(Modifier m, Number a, Number b) {
	bool unordered = a != a || b != b;
	switch (m) {
	case mod_eq: return a == b;
	case mod_ne: return a != b && !unordered;
	case mod_lt: return a < b;
	case mod_le: return a <= b;
	case mod_gt: return a > b;
	case mod_ge: return a >= b;
	case mod_num: return !unordered;
	case mod_nan: return unordered;
	default: return unordered || compare(Modifier(m - mod_equ + mod_eq), a, b);
	}
}

u64 convert(const Instruction &in, u64 x) {
	Type to = in.type, from = in.source;
	if (from.kind != 'f' && to.kind != 'f') return extend(x, from);
	if (from.kind == 's') return rounded(int64_t(extend(x, from)), to.bits);
	if (from.kind != 'f') return rounded(extend(x, from), to.bits);
	double value = real(x, from.bits);
	switch (in.modifier) {
	case mod_rni: value = rint(value); break;
	case mod_rmi: value = floor(value); break;
	case mod_rpi: value = ceil(value); break;
	case mod_rzi: value = trunc(value); break;
	default: break;
	}
	if (to.kind == 'f') return rounded(value, to.bits);
	if (value != value) return from.bits == 64 || to.bits == 64 ? 1ul << (to.bits - 1) : 0;
	Whole beyond = Whole(1) << (to.bits - (to.kind == 's')), lowest = to.kind == 's' ? -beyond : 0;
	return value >= double(beyond) ? beyond - 1 : value <= double(lowest) ? lowest : Whole(value);
}

// The toolkit's headers have host code for what the conversions of small floats do.
u64 toBrain(u64 x) { return __nv_bfloat16_raw(__float2bfloat16_rn(real(x, 32))).x; }
u64 toFloat8(u64 x, __nv_fp8_interpretation_t format) { return __nv_cvt_float_to_fp8(real(x, 32), __NV_SATFINITE, format); }
u64 halfOfE4M3(uint8_t code) { return __nv_cvt_fp8_to_halfraw(code, __NV_E4M3).x; }

inline u64 floating(const Instruction &in, u64 x, u64 y, u64 z) {
	int bits = in.type.bits;
	double a = real(x, bits), b = real(y, bits);
	switch (in.operation) {
	case op_add: return rounded(a + b, bits);
	case op_sub: return rounded(a - b, bits);
	case op_mul: return rounded(a * b, bits);
	case op_div: return rounded(a / b, bits);
	case op_rcp: return rounded(1 / a, bits);
	case op_sqrt: return rounded(sqrt(a), bits);
	case op_fma: return rounded(bits == 32 ? fmaf(a, b, real(z, bits)) : fma(a, b, real(z, bits)), bits);
	case op_neg: return rounded(-a, bits);
	case op_abs: return rounded(fabs(a), bits);
	case op_min: return a == b ? x | y : rounded(a < b || b != b ? a : b, bits);
	case op_max: return a == b ? x & y : rounded(a > b || b != b ? a : b, bits);
	case op_setp: return compare(in.modifier, a, b);
	default: abort();
	}
}

inline u64 field(u64 length) { return length >= 64 ? -1ul : (1ul << length) - 1; }

inline u64 integer(const Instruction &in, u64 x, u64 y, u64 z, u64 w) {
	Type t = in.type;
	Whole a = whole(x, t), b = whole(y, t);
	u64 count = std::min<u64>(uint32_t(y), t.bits), result = 0;
	switch (in.operation) {
	case op_add: return x + y;
	case op_sub: return x - y;
	case op_mul: return (unsigned __int128)a * b >> (in.modifier == mod_hi ? t.bits : 0);
	case op_mad: return u64(a) * u64(b) + z;
	case op_div: return b ? u64(a / b) : unspecified;
	case op_rem: return b ? u64(a % b) : unspecified;
	case op_neg: return -x;
	case op_abs: return a < 0 ? -a : a;
	case op_min: return a < b ? a : b;
	case op_max: return a > b ? a : b;
	case op_and: return x & y;
	case op_or: return x | y;
	case op_xor: return x ^ y;
	case op_not: return ~x;
	case op_shl: return (unsigned __int128)a << count;
	case op_shr: return a >> count;
	case op_popc: return __builtin_popcountl(a);
	case op_clz: return a ? __builtin_clzl(a) - (64 - t.bits) : t.bits;
	case op_setp: return compare(in.modifier, a, b);
	case op_bfe: return uint8_t(z) ? extend(a >> count, {t.kind, uint8_t(z)}) : 0;
	case op_bfi: return (y & ~(field(uint8_t(w)) << uint8_t(z))) | (x & field(uint8_t(w))) << uint8_t(z);
	case op_prmt:
		for (int i = 0; i < 4; i++) {
			u64 choice = z >> 4 * i, byte = uint8_t((u64(a) | u64(b) << 32) >> 8 * (choice & 7));
			result |= (choice & 8 ? (byte >> 7) * 0xff : byte) << 8 * i;
		}
		return result;
	case op_dp4a:
		for (int i = 0; i < 32; i += 8) result += extend(x >> i, {t.kind, 8}) * extend(y >> i, {in.source.kind, 8});
		return result + z;
	default: abort();
	}
}

char *inShared(const Code &code, uint32_t address, u64 bytes, Touch touch) {
	alignas(16) static char memory[sharedBytes];
	u64 number = address / sharedStride - 1, offset = address % sharedStride;
	if (number >= code.arrays.size() || offset + bytes > code.arrays[number].size || offset % bytes)
		return report("an access to shared memory that is out of bounds or misaligned"), memory;
	return (char *)standin_shared(memory + code.arrays[number].start + offset, bytes, touch);
}

void run(const Code &whole, u64 *r, const u64 *parameters) {
	char local[256];
	const Instruction *code = whole.instructions.data();
	r[groupRegister] = standin_group, r[memberRegister] = standin_member;
	for (const Instruction *next = code;;) {
		const Instruction &in = *next++;
		const int *o = in.operands, size = in.type.bits / 8;
		if (bool(r[in.guard] & 1) != in.wanted) continue;
		auto memory = [&](u64 base, Touch touch) {
			if (in.space == localSpace) return local + (base + in.offset) % sizeof local;
			if (in.space == sharedSpace) return inShared(whole, base + in.offset, size * in.count, touch);
			return (char *)standin_at(base + in.offset, size * in.count, size * in.count);
		};
		switch (in.operation) {
		case op_ret: return;
		case op_bra: next = code + in.offset; break;
		case op_mov: case op_cvta: r[o[0]] = r[o[1]]; break;
		case op_selp: r[o[0]] = r[o[3]] & 1 ? r[o[1]] : r[o[2]]; break;
		case op_cvt: r[o[0]] = extend(convert(in, r[o[1]]), in.type); break;
		case op_toBrain: r[o[0]] = toBrain(r[o[1]]); break;
		case op_toE4M3: r[o[0]] = toFloat8(r[o[1]], __NV_E4M3) << 8 | toFloat8(r[o[2]], __NV_E4M3); break;
		case op_toE5M2: r[o[0]] = toFloat8(r[o[1]], __NV_E5M2) << 8 | toFloat8(r[o[2]], __NV_E5M2); break;
		case op_fromE4M3: r[o[0]] = halfOfE4M3(r[o[1]] >> 8) << 16 | halfOfE4M3(r[o[1]]); break;
		case op_bar: standin_barrier(next - code); break;
		case op_shfl:
			if (uint32_t(r[o[3]]) != warpSize - 1 || uint32_t(r[o[4]]) != -1u) report("a shuffle of less than a warp");
			r[o[0]] = standin_shuffle(next - code, r[o[1]], r[o[2]]);
			break;
		case op_atom: case op_red: {
			const int *given = o + (in.operation == op_atom);
			char *at = memory(r[given[0]], touchAtomic);
			Instruction update = {.operation = in.update, .type = in.type};
			u64 old = 0;
			memcpy(&old, at, size);
			u64 updated = integer(update, old, r[given[1]], 0, 0);
			memcpy(at, &updated, size);
			if (in.operation == op_atom) r[o[0]] = old;
			break;
		}
		case op_pack:
			r[o[0]] = 0;
			for (int i = 0, bits = in.type.bits / in.count; i < in.count; i++) r[o[0]] |= (r[o[1 + i]] & field(bits)) << i * bits;
			break;
		case op_unpack:
			for (int i = 0, bits = in.type.bits / in.count; i < in.count; i++) r[o[i]] = r[o[in.count]] >> i * bits & field(bits);
			break;
		case op_ld: {
			const char *from = in.space == paramSpace ? (const char *)&parameters[in.offset] : memory(r[o[in.count]], touchRead);
			for (int i = 0; i < in.count; i++, from += size) {
				u64 x = size == 8 ? *(const u64 *)from : size == 4 ? *(const uint32_t *)from : size == 2 ? *(const uint16_t *)from : *from;
				r[o[i]] = extend(x, in.type);
			}
			break;
		}
		case op_st: {
			char *to = memory(r[o[0]], touchWrite);
			for (int i = 0; i < in.count; i++) memcpy(to + i * size, &r[o[1 + i]], size);
			break;
		}
		default:
			r[o[0]] = in.type.kind == 'f' ? floating(in, r[o[1]], r[o[2]], r[o[3]]) : integer(in, r[o[1]], r[o[2]], r[o[3]], r[o[4]]);
		}
	}
}

} // namespace

// Each stack has registers, which need setting up only when the kernel changes.
Kernel interpret(const std::string &body, int target) {
	struct Registers { u64 kernel; std::vector<u64> values; };
	static Registers *files = new Registers[mostMembers]();
	static u64 kernels;
	return [code = decode(body, target), number = ++kernels](const u64 *parameters) {
		Registers &file = files[runningStack];
		if (file.kernel != number) file.kernel = number, file.values = code.registers;
		run(code, file.values.data(), parameters);
	};
}

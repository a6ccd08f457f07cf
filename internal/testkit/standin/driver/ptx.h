// A decoded kernel in the part of PTX that nvcc and package gpucode write for Lanewise.
#pragma once

#include <vector>

#include "machine.h"

#define OPERATIONS(X) \
	X(add) X(sub) X(mul) X(mad) X(div) X(rem) X(fma) X(neg) X(abs) X(min) X(max) X(sqrt) X(rcp) X(and) X(or) X(xor) X(not) \
	X(shl) X(shr) X(bfe) X(bfi) X(prmt) X(popc) X(dp4a) X(setp) X(selp) X(mov) X(cvt) X(cvta) X(ld) X(st) X(bra) X(ret) \
	X(bar) X(shfl) X(atom) X(red) X(clz)
#define MODIFIERS(X) \
	X(none) X(lo) X(hi) X(wide) X(rn) X(rni) X(rmi) X(rpi) X(rzi) X(to) X(uni) X(sync) X(idx) \
	X(eq) X(ne) X(lt) X(le) X(gt) X(ge) X(equ) X(neu) X(ltu) X(leu) X(gtu) X(geu) X(num) X(nan)

#define OPERATION(name) op_##name,
#define MODIFIER(name) mod_##name,
enum Operation { OPERATIONS(OPERATION) op_pack, op_unpack, op_toBrain, op_toE4M3, op_toE5M2, op_fromE4M3 };
enum Space { noSpace, paramSpace, localSpace, globalSpace, sharedSpace };
enum Modifier { MODIFIERS(MODIFIER) };

struct Type { char kind; int bits; }; // 'b', 'u', 's' or 'f'; a predicate is one bit

struct Instruction {
	Operation operation;
	Modifier modifier;
	Space space;
	Operation update;  // what an atomic does
	Type type, source; // the second is that of a conversion's operand
	int guard;         // a predicate, which must equal wanted
	bool wanted;
	int count;         // of registers in braces, or 1
	int operands[6];   // registers, in the order written
	u64 offset;        // of an address, or the target of a branch
};

// Numbers and special values have registers too.
enum { alwaysTrue, groupRegister, memberRegister };

// An address in shared memory is an array's number plus one, times this, plus an offset.
const u64 sharedStride = 1 << 20, sharedBytes = 48 << 10;
struct SharedArray { u64 start, size; };

struct Code { std::vector<Instruction> instructions; std::vector<u64> registers; std::vector<SharedArray> arrays; };

Code decode(const std::string &body, int target);

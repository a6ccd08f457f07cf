// What the parts of the stand-in that run kernels share.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

typedef uint64_t u64;

const unsigned mostMembers = 256, warpSize = 32;

enum Touch { touchRead, touchWrite, touchAtomic };

// Kernels call these, whether they are interpreted or compiled from C.
extern "C" {
// The thread that is running.
extern unsigned standin_group, standin_member;

// Returns the host memory behind an access to a buffer. One that a GPU could not make
// faults the context, and gets spare memory.
void *standin_at(u64 address, u64 bytes, u64 alignment);

// Notes an access to shared memory, and reports a race. It returns its first argument.
void *standin_shared(void *memory, u64 bytes, int touch);

// These suspend the thread until the others have come to the same site in the code.
void standin_barrier(u64 site);
unsigned standin_shuffle(u64 site, unsigned value, unsigned from);
}

// Which of the mostMembers stacks the running thread is on. No other uses it until this one ends.
extern unsigned runningStack;

// A kernel runs one thread, given its parameters.
typedef std::function<void(const u64 *)> Kernel;

// Runs every thread of a launch, in an order that the seed decides, unless one faults.
void runThreads(const Kernel &kernel, const u64 *parameters, unsigned groups, unsigned members, u64 seed);

// Faults the running context for something that a GPU would not notice, and says whether it has faulted.
void report(const std::string &problem);
bool faulted();

// Returns a kernel that interprets the text of an entry from its opening brace on. It
// throws a std::string at anything that it does not know, or that the target lacks.
Kernel interpret(const std::string &body, int target);

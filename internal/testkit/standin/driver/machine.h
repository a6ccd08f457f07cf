// What the parts of the stand-in share.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

typedef uint64_t u64;

extern "C" {
// The thread that a kernel is running as.
extern u64 standin_group, standin_member;

// Returns the host memory behind a kernel's access. One that a GPU could not make
// faults the context, and gets spare memory.
void *standin_at(u64 address, u64 bytes, u64 alignment);
}

// A kernel runs one thread, given its parameters.
typedef std::function<void(const u64 *)> Kernel;

// Returns a kernel that interprets the text of an entry from its opening brace on. It
// throws a std::string at anything that it does not know.
Kernel interpret(const std::string &body);

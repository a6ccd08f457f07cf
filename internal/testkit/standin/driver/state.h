// What the parts of the driver share. They are compiled as one file.
#pragma once

#include <cuda.h>

#include <condition_variable>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <map>
#include <mutex>
#include <utility>
#include <vector>

#include "machine.h"

struct CUctx_st { CUresult fault; u64 used, reserved; };
struct CUmemPoolHandle_st { CUcontext context; };
struct CUstream_st { CUcontext context; std::deque<std::function<void()>> queue; u64 done; };
struct CUevent_st { CUcontext context; CUstream stream; u64 position; };
struct CUfunc_st { CUcontext context; std::string name; size_t parameters; Kernel thread; };
struct CUmod_st { CUcontext context; std::string ptx; int target; void *compiled; std::map<std::string, CUfunc_st> functions; };

namespace {

// An address holds an allocation's number, which is never used again, under a bit that
// no host address has.
const u64 deviceBit = 1ul << 62, offsetBits = 36;
struct Allocation { CUcontext context; char *data; u64 size; bool pooled, freeQueued; u64 mapped; };

// If an allocation has a mask of mapped pieces, the others are only reserved.
const u64 pieceBytes = 4096;

// A hook counts a function's calls, and can make the next ones fail, or hold the next one up.
enum Hold { notHeld, holdNext, held };
struct Hook { long calls, failures; CUresult result; Hold hold; };

std::mutex &mutex = *new std::mutex; // none of these is destroyed under a running thread
auto &holdChanged = *new std::condition_variable;
auto &allocations = *new std::vector<Allocation>;
auto &pins = *new std::map<const char *, size_t>;
auto &hooks = *new std::map<std::string, Hook>;
auto &settings = *new std::map<std::string, long>{
	{"version", 12040}, {"capability", 90}, {"capacity", 1l << 32}, {"pools", 1}, {"first capability", 75}, {"first mode", 0}};
long &live = settings["live"], &modules = settings["modules"], &discard = settings["discard"], &seed = settings["seed"], &waits = settings["waits"];
auto &sourceDirectory = *new std::string, &formulas = *new std::string, &lastReport = *new std::string;

CUctx_st contexts[2];
bool initialised;
CUcontext running;
CUfunction runningFunction;
thread_local CUcontext bound[8];
thread_local int depth;

int capabilityOf(int device) { return settings[device == 0 ? "first capability" : "capability"]; }

} // namespace

#define REQUIRE(condition, error) if (!(condition)) return CUDA_ERROR_##error
#define ENTER \
	std::unique_lock<std::mutex> guard(mutex); \
	static Hook &hook = hooks[__func__]; \
	hook.calls++; \
	if (hook.hold == holdNext) hook.hold = held, holdChanged.wait(guard, [] { return hook.hold != held; }); \
	if (hook.failures > 0) return hook.failures--, hook.result
#define STARTED ENTER; REQUIRE(initialised, NOT_INITIALIZED)
#define BOUND STARTED; REQUIRE(depth > 0, INVALID_CONTEXT); CUcontext context = bound[depth - 1]; if (context->fault) return context->fault
#define OWNS(handle) REQUIRE((handle) && (handle)->context == context, INVALID_HANDLE)
#define DEVICE(ordinal) REQUIRE((ordinal) == 0 || (ordinal) == 1, INVALID_DEVICE)

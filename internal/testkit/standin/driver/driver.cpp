// The driver API, as far as Lanewise uses it, and stricter than the real one.

#include <cuda.h>
#include <dlfcn.h>

#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <utility>
#include <vector>

#include "machine.h"

struct CUctx_st { CUresult fault; u64 used, reserved; };
struct CUmemPoolHandle_st { CUcontext context; };
struct CUstream_st { CUcontext context; std::vector<std::function<void()>> queue; };
struct CUfunc_st { CUcontext context; size_t parameters; Kernel thread; };
struct CUmod_st { CUcontext context; std::string ptx; void *compiled; std::map<std::string, CUfunc_st> functions; };

namespace {

// An address holds an allocation's number, which is never used again, under a bit that
// no host address has.
const u64 deviceBit = 1ul << 62, offsetBits = 36;
struct Allocation { CUcontext context; char *data; u64 size; bool freeQueued; };

// A hook counts a function's calls, and can make the next ones fail.
struct Hook { long calls, failures; CUresult result; };

std::mutex &mutex = *new std::mutex; // none of these is destroyed under a running thread
auto &allocations = *new std::vector<Allocation>;
auto &pins = *new std::map<const char *, size_t>;
auto &hooks = *new std::map<std::string, Hook>;
auto &settings = *new std::map<std::string, long>{{"version", 12040}, {"capability", 90}, {"capacity", 1l << 32}};
long &live = settings["live"], &modules = settings["modules"], &discard = settings["discard"];
auto &sourceDirectory = *new std::string, &formulas = *new std::string;

CUctx_st contexts[2];
bool initialised;
CUcontext running;
thread_local CUcontext bound[8];
thread_local int depth;

// find returns the allocation that holds a range, whose device may be any.
Allocation *find(u64 address, u64 bytes) {
	u64 number = (address ^ deviceBit) >> offsetBits, offset = address & ((1ul << offsetBits) - 1);
	if (number >= allocations.size()) return nullptr;
	Allocation *a = &allocations[number];
	return a->data && offset < a->size && bytes <= a->size - offset ? a : nullptr;
}

char *host(Allocation *a, u64 address) { return a->data + (address & ((1ul << offsetBits) - 1)); }

// usable reports whether a copy that is queued now may touch a range.
bool usable(u64 address, u64 bytes, CUstream stream) {
	Allocation *a = find(address, bytes);
	return a && !a->freeQueued && a->context == stream->context;
}

char *at(u64 address) { return host(find(address, 1), address); }

bool pinned(const void *p) {
	auto after = pins.upper_bound((const char *)p);
	return after != pins.begin() && (--after, p < after->first + after->second);
}

template <size_t... I> void callCompiled(void *f, const u64 *a, std::index_sequence<I...>) {
	((void (*)(decltype(I)...))f)(a[I]...);
}
const size_t compiledParameters = 24;

} // namespace

#define REQUIRE(condition, error) if (!(condition)) return CUDA_ERROR_##error
#define ENTER \
	std::lock_guard<std::mutex> guard(mutex); \
	static Hook &hook = hooks[__func__]; \
	hook.calls++; \
	if (hook.failures > 0) return hook.failures--, hook.result
#define STARTED ENTER; REQUIRE(initialised, NOT_INITIALIZED)
#define BOUND STARTED; REQUIRE(depth > 0, INVALID_CONTEXT); CUcontext context = bound[depth - 1]; if (context->fault) return context->fault
#define OWNS(handle) REQUIRE((handle) && (handle)->context == context, INVALID_HANDLE)
#define DEVICE(ordinal) REQUIRE((ordinal) == 0 || (ordinal) == 1, INVALID_DEVICE)

extern "C" {

u64 standin_group, standin_member;

void *standin_at(u64 address, u64 bytes, u64 alignment) {
	alignas(16) static char spare[16];
	Allocation *a = find(address, bytes);
	if (a && a->context == running && address % alignment == 0) return host(a, address);
	running->fault = address % alignment ? CUDA_ERROR_MISALIGNED_ADDRESS : CUDA_ERROR_ILLEGAL_ADDRESS;
	return spare;
}

void standin_sources(const char *directory) { sourceDirectory = directory; }

// Moves as much as fits of the PTX that has been loaded with no stamp.
long standin_take_formulas(char *text, long room) {
	std::lock_guard<std::mutex> guard(mutex);
	long taken = formulas.copy(text, room);
	return formulas.erase(0, taken), taken;
}

long standin_get(const char *name) {
	std::lock_guard<std::mutex> guard(mutex);
	return settings.count(name) ? settings[name] : hooks[name].calls;
}

void standin_set(const char *name, long value) {
	std::lock_guard<std::mutex> guard(mutex);
	settings[name] = value;
}

void standin_fail(const char *function, CUresult result, long times) {
	std::lock_guard<std::mutex> guard(mutex);
	hooks[function].failures = times, hooks[function].result = result;
}

void standin_recover() {
	std::lock_guard<std::mutex> guard(mutex);
	for (auto &context : contexts) context.fault = CUDA_SUCCESS;
}

CUresult cuGetErrorName(CUresult error, const char **name) {
#define NAME(error) case CUDA_ERROR_##error: return *name = "CUDA_ERROR_" #error, CUDA_SUCCESS
	switch (error) {
		NAME(INVALID_VALUE); NAME(OUT_OF_MEMORY); NAME(NOT_INITIALIZED); NAME(NO_DEVICE); NAME(INVALID_DEVICE);
		NAME(INVALID_CONTEXT); NAME(INVALID_PTX); NAME(INVALID_HANDLE); NAME(NOT_FOUND); NAME(ILLEGAL_ADDRESS);
		NAME(MISALIGNED_ADDRESS); NAME(LAUNCH_OUT_OF_RESOURCES); NAME(LAUNCH_FAILED);
		NAME(HOST_MEMORY_ALREADY_REGISTERED); NAME(HOST_MEMORY_NOT_REGISTERED);
	default: return *name = nullptr, CUDA_ERROR_INVALID_VALUE;
	}
}

CUresult cuDriverGetVersion(int *version) { ENTER; return *version = settings["version"], CUDA_SUCCESS; }
CUresult cuInit(unsigned flags) { ENTER; REQUIRE(flags == 0, INVALID_VALUE); return initialised = true, CUDA_SUCCESS; }
CUresult cuDeviceGetCount(int *count) { STARTED; return *count = 2, CUDA_SUCCESS; }
CUresult cuDeviceGet(CUdevice *device, int ordinal) { STARTED; DEVICE(ordinal); return *device = ordinal, CUDA_SUCCESS; }

CUresult cuDeviceGetName(char *name, int room, CUdevice device) {
	STARTED; DEVICE(device);
	return strncpy(name, device ? "Stand-in 1" : "Stand-in 0", room), CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device) {
	STARTED; DEVICE(device);
	switch (attribute) {
	case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR: return *value = settings["capability"] / 10, CUDA_SUCCESS;
	case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR: return *value = settings["capability"] % 10, CUDA_SUCCESS;
	case CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED: return *value = 1, CUDA_SUCCESS;
	default: return CUDA_ERROR_INVALID_VALUE;
	}
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device) {
	STARTED; DEVICE(device);
	return *context = &contexts[device], CUDA_SUCCESS;
}

CUresult cuCtxPushCurrent(CUcontext context) {
	STARTED;
	REQUIRE((context == &contexts[0] || context == &contexts[1]) && depth < 8, INVALID_CONTEXT);
	return bound[depth++] = context, CUDA_SUCCESS;
}

CUresult cuCtxPopCurrent(CUcontext *context) {
	STARTED;
	REQUIRE(depth > 0, INVALID_CONTEXT);
	return *context = bound[--depth], CUDA_SUCCESS;
}

CUresult cuStreamCreate(CUstream *stream, unsigned flags) {
	BOUND;
	REQUIRE(flags == CU_STREAM_DEFAULT, INVALID_VALUE);
	return *stream = new CUstream_st{context}, CUDA_SUCCESS;
}

// Nothing that is queued happens before this.
CUresult cuStreamSynchronize(CUstream stream) {
	BOUND; OWNS(stream);
	running = context;
	for (auto &work : std::exchange(stream->queue, {})) work();
	return context->fault;
}

CUresult cuMemGetInfo(size_t *free, size_t *total) {
	BOUND;
	return *total = settings["capacity"], *free = *total - context->reserved, CUDA_SUCCESS;
}

CUresult cuMemPoolCreate(CUmemoryPool *pool, const CUmemPoolProps *properties) {
	BOUND;
	CUmemPoolProps want = {};
	want.allocType = CU_MEM_ALLOCATION_TYPE_PINNED, want.location = {CU_MEM_LOCATION_TYPE_DEVICE, int(context - contexts)};
	REQUIRE(memcmp(properties, &want, sizeof want) == 0, INVALID_VALUE);
	return *pool = new CUmemPoolHandle_st{context}, CUDA_SUCCESS;
}

CUresult cuMemPoolSetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute, void *value) {
	BOUND; OWNS(pool);
	REQUIRE(attribute == CU_MEMPOOL_ATTR_RELEASE_THRESHOLD && *(cuuint64_t *)value == -1ul, INVALID_VALUE);
	return CUDA_SUCCESS;
}

CUresult cuMemPoolGetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute, void *value) {
	BOUND; OWNS(pool);
	bool used = attribute == CU_MEMPOOL_ATTR_USED_MEM_CURRENT;
	REQUIRE(used || attribute == CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT, INVALID_VALUE);
	return *(cuuint64_t *)value = used ? context->used : context->reserved, CUDA_SUCCESS;
}

CUresult cuMemPoolTrimTo(CUmemoryPool pool, size_t keep) {
	BOUND; OWNS(pool);
	return context->reserved = std::max(context->used, std::min(keep, context->reserved)), CUDA_SUCCESS;
}

// Memory counts as used until its free has run, so only a wait makes room.
CUresult cuMemAllocFromPoolAsync(CUdeviceptr *address, size_t bytes, CUmemoryPool pool, CUstream stream) {
	BOUND; OWNS(pool); OWNS(stream);
	REQUIRE(bytes > 0, INVALID_VALUE);
	REQUIRE(context->used + bytes <= (u64)settings["capacity"], OUT_OF_MEMORY);
	*address = deviceBit | allocations.size() << offsetBits;
	allocations.push_back({context, (char *)memset(malloc(bytes), 0xa5, bytes), bytes});
	live++, context->used += bytes, context->reserved = std::max(context->reserved, context->used);
	return CUDA_SUCCESS;
}

CUresult cuMemFreeAsync(CUdeviceptr address, CUstream stream) {
	BOUND; OWNS(stream);
	REQUIRE(usable(address, 1, stream) && at(address) == find(address, 1)->data, INVALID_VALUE);
	find(address, 1)->freeQueued = true;
	stream->queue.push_back([=] {
		Allocation *a = find(address, 1);
		live--, context->used -= a->size;
		free(std::exchange(a->data, nullptr));
	});
	return CUDA_SUCCESS;
}

CUresult cuMemHostRegister(void *p, size_t bytes, unsigned flags) {
	BOUND;
	REQUIRE(flags == CU_MEMHOSTREGISTER_PORTABLE && bytes > 0 && ((u64)p | bytes) % 4096 == 0, INVALID_VALUE);
	auto next = pins.lower_bound((char *)p);
	REQUIRE(!pinned(p) && (next == pins.end() || next->first >= (char *)p + bytes), HOST_MEMORY_ALREADY_REGISTERED);
	return pins[(char *)p] = bytes, live++, CUDA_SUCCESS;
}

CUresult cuMemHostUnregister(void *p) {
	BOUND;
	REQUIRE(pins.erase((char *)p), HOST_MEMORY_NOT_REGISTERED);
	return live--, CUDA_SUCCESS;
}

CUresult cuPointerGetAttribute(void *value, CUpointer_attribute attribute, CUdeviceptr address) {
	BOUND;
	Allocation *a = find(address, 1);
	REQUIRE(a ? !a->freeQueued : pinned((void *)address), INVALID_VALUE);
	switch (attribute) {
	case CU_POINTER_ATTRIBUTE_MEMORY_TYPE: return *(unsigned *)value = a ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_HOST, CUDA_SUCCESS;
	case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL: return *(int *)value = a ? a->context - contexts : 0, CUDA_SUCCESS;
	case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR: return *(CUdeviceptr *)value = a ? address >> offsetBits << offsetBits : address, CUDA_SUCCESS;
	case CU_POINTER_ATTRIBUTE_RANGE_SIZE: return *(size_t *)value = a ? a->size : 1, CUDA_SUCCESS;
	default: return CUDA_ERROR_INVALID_VALUE;
	}
}

// Pageable memory is staged at once, and pinned memory is read when the copy runs.
CUresult cuMemcpyHtoDAsync(CUdeviceptr dst, const void *src, size_t bytes, CUstream stream) {
	BOUND; OWNS(stream);
	REQUIRE(usable(dst, bytes, stream) && !((u64)src & deviceBit), INVALID_VALUE);
	std::string staged = pinned(src) ? "" : std::string((const char *)src, bytes);
	stream->queue.push_back([=, staged = std::move(staged)] { memcpy(at(dst), staged.empty() ? src : staged.data(), bytes); });
	return CUDA_SUCCESS;
}

CUresult cuMemcpyDtoHAsync(void *dst, CUdeviceptr src, size_t bytes, CUstream stream) {
	BOUND; OWNS(stream);
	REQUIRE(usable(src, bytes, stream) && !((u64)dst & deviceBit), INVALID_VALUE);
	stream->queue.push_back([=] { memcpy(dst, at(src), bytes); });
	return CUDA_SUCCESS;
}

CUresult cuMemcpyDtoDAsync(CUdeviceptr dst, CUdeviceptr src, size_t bytes, CUstream stream) {
	BOUND; OWNS(stream);
	REQUIRE(usable(dst, bytes, stream) && usable(src, bytes, stream) && (dst > src ? dst - src : src - dst) >= bytes, INVALID_VALUE);
	stream->queue.push_back([=] { memcpy(at(dst), at(src), bytes); });
	return CUDA_SUCCESS;
}

// With a source directory, a module whose stamp names its source runs as that, compiled.
CUresult cuModuleLoadDataEx(CUmodule *module, const void *image, unsigned count, CUjit_option *options, void **values) {
	BOUND;
	REQUIRE(count == 2 && options[0] == CU_JIT_ERROR_LOG_BUFFER && options[1] == CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, INVALID_VALUE);
	std::string ptx = (const char *)image, mark = "Source: ";
	size_t name = ptx.find(mark);
	void *compiled = nullptr;
	const char *problem = ptx.find(".version 8.4") == ptx.npos ? "not PTX 8.4" : nullptr;
	if (name != ptx.npos && !sourceDirectory.empty()) {
		name += mark.size();
		compiled = dlopen((sourceDirectory + "/" + ptx.substr(name, ptx.find(' ', name) - name) + ".so").c_str(), RTLD_NOW);
		if (!compiled) problem = dlerror();
	}
	if (name == ptx.npos) formulas += ptx;
	if (problem) return strncpy((char *)values[0], problem, (size_t)values[1] - 1), CUDA_ERROR_INVALID_PTX;
	return *module = new CUmod_st{context, ptx, compiled}, modules++, CUDA_SUCCESS;
}

// The functions stay, so that a launch that was still queued can fault.
CUresult cuModuleUnload(CUmodule module) {
	BOUND; OWNS(module);
	for (auto &[name, f] : module->functions) f = {};
	return module->context = nullptr, module->ptx = "", modules--, CUDA_SUCCESS;
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name) {
	BOUND; OWNS(module);
	const std::string &ptx = module->ptx;
	size_t start = ptx.find(std::string(".entry ") + name + "(");
	REQUIRE(start != ptx.npos, NOT_FOUND);
	size_t body = ptx.find('{', start);
	CUfunc_st f = {context};
	for (size_t i = start; (i = ptx.find(".param ", i + 1)) < body; f.parameters++) REQUIRE(ptx.compare(i, 11, ".param .u64") == 0, INVALID_PTX);
	if (module->compiled) {
		void *entry = dlsym(module->compiled, name);
		REQUIRE(entry && f.parameters <= compiledParameters, NOT_FOUND);
		f.thread = [=](const u64 *a) { callCompiled(entry, a, std::make_index_sequence<compiledParameters>()); };
	} else try {
		f.thread = interpret(ptx.substr(body, ptx.find("\n}", body) - body));
	} catch (const std::string &problem) {
		return fprintf(stderr, "stand-in: %s: %s\n", name, problem.c_str()), CUDA_ERROR_INVALID_PTX;
	}
	return *function = &(module->functions[name] = f), CUDA_SUCCESS;
}

// Threads run from the last to the first, which no kernel may notice.
CUresult cuLaunchKernel(CUfunction f, unsigned groups, unsigned gridY, unsigned gridZ, unsigned members, unsigned blockY,
	unsigned blockZ, unsigned shared, CUstream stream, void **parameters, void **extra) {
	BOUND; OWNS(f); OWNS(stream);
	REQUIRE(groups > 0 && groups < 1u << 31 && members > 0 && members <= 256, INVALID_VALUE);
	REQUIRE(gridY == 1 && gridZ == 1 && blockY == 1 && blockZ == 1 && !shared && !extra, INVALID_VALUE);
	if (discard) return CUDA_SUCCESS;
	std::vector<u64> values(std::max(f->parameters, compiledParameters));
	for (size_t i = 0; i < f->parameters; i++) values[i] = *(u64 *)parameters[i];
	stream->queue.push_back([=] {
		if (!f->thread) context->fault = CUDA_ERROR_LAUNCH_FAILED;
		for (standin_group = groups; standin_group-- > 0 && !context->fault;)
			for (standin_member = members; standin_member-- > 0;) f->thread(values.data());
	});
	return CUDA_SUCCESS;
}

} // extern "C"

// The driver API, as far as Lanewise uses it, and stricter than the real one: the tests'
// controls, devices, contexts, streams and events.

#include "state.h"

namespace {

// Nothing that is queued happens before something waits for it.
CUresult runUntil(CUstream stream, u64 position) {
	running = stream->context, waits += stream->done < position;
	for (; stream->done < position; stream->done++) stream->queue.front()(), stream->queue.pop_front();
	return running->fault;
}

} // namespace

extern "C" {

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

// Sets a function's Hold, unless that is negative, and returns it.
long standin_hold(const char *function, long hold) {
	std::lock_guard<std::mutex> guard(mutex);
	if (hold >= 0) hooks[function].hold = Hold(hold), holdChanged.notify_all();
	return hooks[function].hold;
}

// Clears faults, and moves out what was reported of the last.
long standin_recover(char *text, long room) {
	std::lock_guard<std::mutex> guard(mutex);
	for (auto &context : contexts) context.fault = CUDA_SUCCESS;
	return std::exchange(lastReport, "").copy(text, room);
}

CUresult cuGetErrorName(CUresult error, const char **name) {
#define NAME(error) case CUDA_ERROR_##error: return *name = "CUDA_ERROR_" #error, CUDA_SUCCESS
	switch (error) {
		NAME(INVALID_VALUE); NAME(OUT_OF_MEMORY); NAME(NOT_INITIALIZED); NAME(NO_DEVICE); NAME(INVALID_DEVICE);
		NAME(INVALID_CONTEXT); NAME(INVALID_PTX); NAME(INVALID_HANDLE); NAME(NOT_FOUND); NAME(ILLEGAL_ADDRESS);
		NAME(MISALIGNED_ADDRESS); NAME(LAUNCH_OUT_OF_RESOURCES); NAME(LAUNCH_FAILED); NAME(NOT_SUPPORTED);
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
	case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR: return *value = capabilityOf(device) / 10, CUDA_SUCCESS;
	case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR: return *value = capabilityOf(device) % 10, CUDA_SUCCESS;
	case CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED: return *value = settings["pools"], CUDA_SUCCESS;
	case CU_DEVICE_ATTRIBUTE_COMPUTE_MODE: return *value = device == 0 ? settings["first mode"] : 0, CUDA_SUCCESS;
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

CUresult cuStreamSynchronize(CUstream stream) { BOUND; OWNS(stream); return runUntil(stream, stream->done + stream->queue.size()); }

CUresult cuEventCreate(CUevent *event, unsigned flags) {
	BOUND;
	REQUIRE(flags == CU_EVENT_DISABLE_TIMING, INVALID_VALUE);
	return *event = new CUevent_st{context}, CUDA_SUCCESS;
}

CUresult cuEventRecord(CUevent event, CUstream stream) {
	BOUND; OWNS(event); OWNS(stream);
	return event->stream = stream, event->position = stream->done + stream->queue.size(), CUDA_SUCCESS;
}

CUresult cuEventSynchronize(CUevent event) {
	BOUND; OWNS(event);
	return event->stream ? runUntil(event->stream, event->position) : CUDA_SUCCESS;
}

} // extern "C"

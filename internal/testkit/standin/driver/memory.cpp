// The driver's memory and copies.

#include "state.h"

namespace {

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

// Memory that was freed before the stream reached a copy ends the process.
char *at(u64 address) { return host(find(address, 1), address); }

bool pinned(const void *p) {
	auto after = pins.upper_bound((const char *)p);
	return after != pins.begin() && (--after, p < after->first + after->second);
}

CUresult allocate(CUdeviceptr *address, u64 bytes, CUcontext context, bool pooled) {
	REQUIRE(bytes > 0, INVALID_VALUE);
	REQUIRE(context->used + bytes <= (u64)settings["capacity"], OUT_OF_MEMORY);
	*address = deviceBit | allocations.size() << offsetBits;
	allocations.push_back({context, (char *)memset(malloc(bytes), 0xa5, bytes), bytes, pooled});
	live++, context->used += bytes, context->reserved = std::max(context->reserved, context->used);
	return CUDA_SUCCESS;
}

void release(Allocation *a) {
	live--, a->context->used -= a->size;
	free(std::exchange(a->data, nullptr));
}

} // namespace

extern "C" {

void *standin_at(u64 address, u64 bytes, u64 alignment) {
	alignas(16) static char spare[16];
	Allocation *a = find(address, bytes);
	if (a && a->context == running && address % alignment == 0) return host(a, address);
	running->fault = address % alignment ? CUDA_ERROR_MISALIGNED_ADDRESS : CUDA_ERROR_ILLEGAL_ADDRESS;
	return spare;
}

// Reserves 64 pieces of addresses on the first device, and maps those in a mask.
u64 standin_reserve(u64 mapped) {
	std::lock_guard<std::mutex> guard(mutex);
	CUdeviceptr address = 0;
	if (allocate(&address, 64 * pieceBytes, contexts, false) == CUDA_SUCCESS) allocations.back().mapped = mapped;
	return address;
}

CUresult cuMemGetInfo(size_t *free, size_t *total) {
	BOUND;
	return *total = settings["capacity"], *free = *total - context->reserved, CUDA_SUCCESS;
}

CUresult cuMemPoolCreate(CUmemoryPool *pool, const CUmemPoolProps *properties) {
	BOUND;
	REQUIRE(settings["pools"], NOT_SUPPORTED);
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
	return allocate(address, bytes, context, true);
}

CUresult cuMemFreeAsync(CUdeviceptr address, CUstream stream) {
	BOUND; OWNS(stream);
	Allocation *a = find(address, 1);
	REQUIRE(usable(address, 1, stream) && at(address) == a->data && a->pooled, INVALID_VALUE);
	a->freeQueued = true;
	stream->queue.push_back([=] { release(find(address, 1)); });
	return CUDA_SUCCESS;
}

CUresult cuMemAlloc(CUdeviceptr *address, size_t bytes) { BOUND; return allocate(address, bytes, context, false); }

// This waits for nothing, so work that is still queued faults.
CUresult cuMemFree(CUdeviceptr address) {
	BOUND;
	Allocation *a = find(address, 1);
	REQUIRE(a && a->context == context && at(address) == a->data && !a->pooled, INVALID_VALUE);
	return release(a), context->reserved = context->used, CUDA_SUCCESS;
}

CUresult cuMemGetAddressRange(CUdeviceptr *start, size_t *size, CUdeviceptr address) {
	BOUND;
	Allocation *a = find(address, 1);
	REQUIRE(a && !a->freeQueued, NOT_FOUND);
	*start = address >> offsetBits << offsetBits, *size = a->size;
	if (!a->mapped) return CUDA_SUCCESS;
	u64 piece = (address - *start) / pieceBytes;
	REQUIRE(a->mapped >> piece & 1, NOT_FOUND);
	return *start += piece * pieceBytes, *size = pieceBytes, CUDA_SUCCESS;
}

CUresult cuMemHostAlloc(void **p, size_t bytes, unsigned flags) {
	BOUND;
	REQUIRE(flags == 0 && bytes > 0, INVALID_VALUE);
	*p = memset(malloc(bytes), 0xa5, bytes);
	return pins[(char *)*p] = bytes, CUDA_SUCCESS;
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
	default: return CUDA_ERROR_INVALID_VALUE;
	}
}

// The source is read only when the stream reaches the copy, even if it is pageable.
CUresult cuMemcpyHtoDAsync(CUdeviceptr dst, const void *src, size_t bytes, CUstream stream) {
	BOUND; OWNS(stream);
	REQUIRE(usable(dst, bytes, stream) && !((u64)src & deviceBit), INVALID_VALUE);
	stream->queue.push_back([=] { memcpy(at(dst), src, bytes); });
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

} // extern "C"

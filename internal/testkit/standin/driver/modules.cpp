// The driver's modules and launches.

#include <dlfcn.h>

#include "state.h"

namespace {

template <size_t... I> void callCompiled(void *f, const u64 *a, std::index_sequence<I...>) {
	((void (*)(decltype(I)...))f)(a[I]...);
}

// A compiled kernel ignores the parameters that it does not have.
const size_t fewParameters = 24, manyParameters = 176;

} // namespace

bool faulted() { return running->fault; }

void report(const std::string &problem) {
	if (faulted()) return;
	running->fault = CUDA_ERROR_LAUNCH_FAILED;
	lastReport = runningFunction->name + ", group " + std::to_string(standin_group) + ": " + problem;
	fprintf(stderr, "stand-in: %s\n", lastReport.c_str());
}

extern "C" {

// With a source directory, a module whose stamp names its source runs as that, compiled.
// A name that starts with a slash is the path of a library.
CUresult cuModuleLoadDataEx(CUmodule *module, const void *image, unsigned count, CUjit_option *options, void **values) {
	BOUND;
	REQUIRE(count == 2 && options[0] == CU_JIT_ERROR_LOG_BUFFER && options[1] == CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, INVALID_VALUE);
	std::string ptx = (const char *)image, mark = "Source: ";
	size_t name = ptx.find(mark);
	void *compiled = nullptr;
	const char *problem = ptx.find(".version 8.4") == ptx.npos ? "not PTX 8.4" : nullptr;
	int target = problem ? 0 : atoi(&ptx[ptx.find(".target sm_") + 11]);
	if (target > capabilityOf(context - contexts)) problem = "the target is newer than the card";
	if (name != ptx.npos && !sourceDirectory.empty()) {
		name += mark.size();
		std::string path = ptx.substr(name, ptx.find(" sha256:", name) - name);
		compiled = dlopen((path[0] == '/' ? path : sourceDirectory + "/" + path + ".so").c_str(), RTLD_NOW);
		if (!compiled) problem = dlerror();
	}
	if (name == ptx.npos) formulas += ptx;
	if (problem) return strncpy((char *)values[0], problem, (size_t)values[1] - 1), CUDA_ERROR_INVALID_PTX;
	return *module = new CUmod_st{context, ptx, target, compiled}, modules++, CUDA_SUCCESS;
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
	CUfunc_st f = {context, name};
	for (size_t i = start; (i = ptx.find(".param ", i + 1)) < body; f.parameters++) REQUIRE(ptx.compare(i, 11, ".param .u64") == 0, INVALID_PTX);
	if (module->compiled) {
		void *entry = dlsym(module->compiled, name);
		REQUIRE(entry && f.parameters <= manyParameters, NOT_FOUND);
		f.thread = [=](const u64 *a) { callCompiled(entry, a, std::make_index_sequence<manyParameters>()); };
		if (f.parameters <= fewParameters) f.thread = [=](const u64 *a) { callCompiled(entry, a, std::make_index_sequence<fewParameters>()); };
	} else try {
		f.thread = interpret(ptx.substr(body, ptx.find("\n}", body) - body), module->target);
	} catch (const std::string &problem) {
		return fprintf(stderr, "stand-in: %s: %s\n", name, problem.c_str()), CUDA_ERROR_INVALID_PTX;
	}
	return *function = &(module->functions[name] = f), CUDA_SUCCESS;
}

// Each launch takes the next seed for the order of its groups and threads.
CUresult cuLaunchKernel(CUfunction f, unsigned groups, unsigned gridY, unsigned gridZ, unsigned members, unsigned blockY,
	unsigned blockZ, unsigned shared, CUstream stream, void **parameters, void **extra) {
	BOUND; OWNS(f); OWNS(stream);
	REQUIRE(groups > 0 && groups < 1u << 31 && members > 0 && members <= mostMembers, INVALID_VALUE);
	REQUIRE(gridY == 1 && gridZ == 1 && blockY == 1 && blockZ == 1 && !shared && !extra, INVALID_VALUE);
	if (discard) return CUDA_SUCCESS;
	std::vector<u64> values(std::max(f->parameters, manyParameters));
	for (size_t i = 0; i < f->parameters; i++) values[i] = *(u64 *)parameters[i];
	stream->queue.push_back([=, order = ++seed] {
		if (runningFunction = f; !f->thread) context->fault = CUDA_ERROR_LAUNCH_FAILED;
		if (!context->fault) runThreads(f->thread, values.data(), groups, members, order);
	});
	return CUDA_SUCCESS;
}

} // extern "C"

// Runs the threads of a group as coroutines, which switch only at barriers and shuffles.

#include <ucontext.h>

#include <algorithm>
#include <numeric>
#include <random>
#include <vector>

#include "machine.h"

unsigned standin_group, standin_member, runningStack;

namespace threads {

enum State { ready, atBarrier, atShuffle, ended };

// A stack runs one thread after another. Switching is by the compiler's own jumps,
// since swapcontext makes a system call.
struct Stack { void *resume[5]; bool started; alignas(16) char memory[128 << 10]; };
struct Thread { State state; int stack; u64 site; unsigned value, from, result; };

// What has been done to a byte of shared memory since the last barrier: for each kind
// of touch, by which thread plus one.
const uint16_t several = 0xffff;
struct Shadow { uint32_t epoch; uint16_t by[3]; };

Stack stacks[mostMembers];
std::vector<int> &idleStacks = *new std::vector<int>;
Thread all[mostMembers];
void *scheduler[5];
const Kernel *kernel;
const u64 *parameters;

Shadow shadows[1 << 20];
uint32_t epoch, groupEpoch; // counts barriers and groups

[[gnu::noinline]] void jump(void **to) { __builtin_longjmp(to, 1); }

[[gnu::noinline]] void suspend(State state, u64 site) {
	all[standin_member].state = state, all[standin_member].site = site;
	if (!__builtin_setjmp(stacks[runningStack].resume)) jump(scheduler);
}

void serve() {
	for (;;) (*kernel)(parameters), suspend(ended, 0);
}

[[gnu::noinline]] void start(Stack &stack) {
	static ucontext_t context;
	getcontext(&context);
	context.uc_stack.ss_sp = stack.memory, context.uc_stack.ss_size = sizeof stack.memory;
	makecontext(&context, serve, 0);
	stack.started = true;
	setcontext(&context);
}

// Runs a thread until it suspends.
[[gnu::noinline]] void resume(unsigned member) {
	Thread &t = all[member];
	if (t.stack < 0) t.stack = idleStacks.back(), idleStacks.pop_back();
	standin_member = member, runningStack = t.stack;
	if (!__builtin_setjmp(scheduler)) stacks[runningStack].started ? jump(stacks[runningStack].resume) : start(stacks[runningStack]);
}

// Returns how many of some threads wait in the same way, at the same site, as one.
unsigned alike(const Thread &one, const Thread *first, unsigned count) {
	return std::count_if(first, first + count, [&](const Thread &t) { return t.state == one.state && t.site == one.site; });
}

void runGroup(unsigned members, std::minstd_rand &random) {
	unsigned runnable[mostMembers], count = members, shuffling[mostMembers / warpSize] = {};
	std::fill(all, all + members, Thread{ready, -1});
	std::iota(runnable, runnable + members, 0);
	groupEpoch = ++epoch;
	while (!faulted()) {
		while (count > 0) {
			std::swap(runnable[random() % count], runnable[count - 1]);
			unsigned member = runnable[--count], first = member / warpSize * warpSize;
			resume(member);
			Thread &t = all[member], *warp = all + first;
			if (t.state == ended) idleStacks.push_back(t.stack), t.stack = -1;
			if (t.state != atShuffle || ++shuffling[member / warpSize] < warpSize || alike(t, warp, warpSize) < warpSize) continue;
			shuffling[member / warpSize] = 0;
			for (unsigned i = 0; i < warpSize; i++) warp[i].result = warp[warp[i].from % warpSize].value, runnable[count++] = first + i;
		}
		Thread *waiting = std::find_if(all, all + members, [](Thread &t) { return t.state != ended; });
		if (waiting == all + members) return;
		if (std::any_of(all, all + members, [](Thread &t) { return t.state == atShuffle; }))
			return report("a shuffle that not all threads of a warp reach");
		if (unsigned there = alike(*waiting, all, members); there < members)
			return report("a barrier that only " + std::to_string(there) + " of " + std::to_string(members) + " threads reach");
		epoch++, count = members;
		std::iota(runnable, runnable + members, 0);
	}
}

} // namespace threads

void standin_barrier(u64 site) { threads::suspend(threads::atBarrier, site); }

unsigned standin_shuffle(u64 site, unsigned value, unsigned from) {
	threads::Thread &t = threads::all[standin_member];
	t.value = value, t.from = from;
	threads::suspend(threads::atShuffle, site);
	return t.result;
}

// Only reads may share a byte between barriers, or only atomics. A group finds nonsense
// in a byte that it has not written.
void *standin_shared(void *memory, u64 bytes, int touch) {
	using namespace threads;
	const char *names[] = {"read", "write", "atomic"};
	uint16_t self = standin_member + 1;
	for (char *byte = (char *)memory; byte < (char *)memory + bytes; byte++) {
		Shadow &s = shadows[(u64)byte % std::size(shadows)];
		if (s.epoch < groupEpoch) *byte = 0xa5;
		if (s.epoch != epoch) s = {epoch};
		for (int other = touchRead; other <= touchAtomic; other++)
			if (s.by[other] && s.by[other] != self && (other != touch || touch == touchWrite))
				report(std::string("a race on shared memory: thread ") + std::to_string(standin_member) + "'s " + names[touch] + " follows another's " + names[other] + " with no barrier");
		s.by[touch] = s.by[touch] && s.by[touch] != self ? several : self;
	}
	return memory;
}

void runThreads(const Kernel &kernel, const u64 *parameters, unsigned groups, unsigned members, u64 seed) {
	threads::kernel = &kernel, threads::parameters = parameters;
	threads::idleStacks.resize(mostMembers);
	std::iota(threads::idleStacks.begin(), threads::idleStacks.end(), 0);
	std::minstd_rand random(seed);
	std::vector<unsigned> order(groups);
	std::iota(order.begin(), order.end(), 0);
	std::shuffle(order.begin(), order.end(), random);
	for (size_t i = 0; i < groups && !faulted(); i++) standin_group = order[i], threads::runGroup(members, random);
	// A fault leaves threads half done, so their stacks must start again.
	if (faulted())
		for (auto &stack : threads::stacks) stack.started = false;
}

// Runs one compiled file's launches: `program NUMBER forwards|backwards`.
// A block's threads are coroutines, which run in turn, each until its next barrier.
#include "cpu.h"

#include <sanitizer/asan_interface.h>
#include <ucontext.h>

#include <cstdio>
#include <cstdlib>

dim3 threadIdx, blockIdx, blockDim, gridDim;

// Every `extern __shared__` array is another name for the middle third. The rest is a guard zone.
constexpr size_t DYNAMIC_BYTES = 1 << 16;
alignas(128) char dynamic_shared_zone[3 * DYNAMIC_BYTES];

namespace {

constexpr unsigned MOST_THREADS = 1024;
constexpr size_t STACK_BYTES = 1 << 15;
constexpr size_t OUTPUT_WORDS = 1 << 14;

// __builtin_longjmp switches stacks without the system call and the sanitizer's work that swapcontext costs.
using Place = void* [5];

struct Thread {
  Place place;
  bool started, finished;
  alignas(16) char stack[STACK_BYTES];
};

Thread threads[MOST_THREADS];
Thread* current;
Place scheduler;
void (*thread_function)(void*);
void* thread_closure;
bool backwards;
alignas(16) uint64_t outputs[3][OUTPUT_WORDS];

[[noreturn, gnu::noinline]] void jump(Place place) { __builtin_longjmp(place, 1); }

[[gnu::noinline]] void yield() {
  if (!__builtin_setjmp(current->place)) jump(scheduler);
}

// A coroutine serves the same thread of one block after another.
void serve() {
  for (;;) {
    thread_function(thread_closure);
    current->finished = true;
    yield();
  }
}

void start(Thread& thread) {
  static ucontext_t context;
  thread.started = true;
  getcontext(&context);
  context.uc_stack.ss_sp = thread.stack;
  context.uc_stack.ss_size = STACK_BYTES;
  makecontext(&context, serve, 0);
  setcontext(&context);
}

[[gnu::noinline]] void resume(unsigned rank) {
  current = &threads[rank];
  threadIdx = {rank % blockDim.x, rank / blockDim.x % blockDim.y, rank / blockDim.x / blockDim.y};
  if (__builtin_setjmp(scheduler)) return;
  if (current->started) jump(current->place);
  start(*current);
}

void run_block() {
  const unsigned count = blockDim.x * blockDim.y * blockDim.z;
  for (unsigned rank = 0; rank < count; ++rank) threads[rank].finished = false;
  for (unsigned left = count; left;) {
    for (unsigned turn = 0; turn < count; ++turn) {
      const unsigned rank = backwards ? count - 1 - turn : turn;
      if (threads[rank].finished) continue;
      resume(rank);
      left -= threads[rank].finished;
    }
  }
}

// What a block finds there differs between the two orders, so a read before a write shows.
void allocate_dynamic_shared(size_t bytes) {
  char* first = dynamic_shared_zone + DYNAMIC_BYTES;
  __asan_poison_memory_region(dynamic_shared_zone, sizeof dynamic_shared_zone);
  __asan_unpoison_memory_region(first, bytes);
  memset(first, backwards ? 0x41 : 0x42, bytes);
}

uint64_t digest_of_outputs() {
  uint64_t digest = 0;
  for (const auto& output : outputs) {
    for (uint64_t word : output) {
      digest = (digest ^ word) * 0x9e3779b97f4a7c15;
      digest ^= digest >> 32;
    }
  }
  return digest;
}

}  // namespace

void __syncthreads() { yield(); }

void* cpu::output_buffer(int number) { return outputs[number]; }

void cpu::launch(Configuration configuration, void (*thread)(void*), void* closure) {
  gridDim = configuration.grid;
  blockDim = configuration.block;
  thread_function = thread;
  thread_closure = closure;
  memset(outputs, 0, sizeof outputs);
  for (unsigned block = 0; block < gridDim.x * gridDim.y; ++block) {
    blockIdx = {block % gridDim.x, block / gridDim.x, 0};
    allocate_dynamic_shared(configuration.dynamic_bytes);
    run_block();
  }
  printf("%016llx\n", static_cast<unsigned long long>(digest_of_outputs()));
}

int main(int, char** arguments) {
  backwards = strcmp(arguments[2], "backwards") == 0;
  cpu::programs[atoi(arguments[1])]();
}

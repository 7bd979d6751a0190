// Runs a block's threads in turn, each until its next barrier. The kernel is compiled with -fsanitize=thread, which
// makes g++ call the functions at the end of this file for every load and store; those in shared memory are printed.
#include <ucontext.h>

#include <cstdio>
#include <vector>

#include "host.h"

dim3 threadIdx, blockDim, blockIdx{0, 0, 0};
alignas(128) float buffers[3][1 << 16];
extern char __start_shared[], __stop_shared[];
static ucontext_t scheduler;
static std::vector<ucontext_t> threads;
static int running, thread, waiting;

static void note(const char* op, const void* address, size_t size, const void* code, int line = 0) {
  if (address >= __start_shared && address < __stop_shared)
    printf("%d %d %s %zu %zu %zx %d\n", running, thread, op, (size_t)address, size, (size_t)code - 1, line);
}

void __syncthreads() {
  waiting = 1;
  swapcontext(&threads[thread], &scheduler);
}

void launch(int number, dim3 block, void (*kernel)()) {
  const int count = block.x * block.y * block.z, stack = 1 << 16;
  std::vector<char> stacks(count * stack), done(count);
  for (int i = 0; i < 3 << 16; ++i) buffers[i >> 16][i & 0xffff] = i * 7919 % 1021;
  memset(__start_shared, 0, __stop_shared - __start_shared);
  threads.assign(count, {}), blockDim = block, running = number;
  for (int t = 0; t < count; ++t) {
    getcontext(&threads[t]);
    threads[t].uc_stack = {&stacks[t * stack], 0, stack}, threads[t].uc_link = &scheduler;
    makecontext(&threads[t], kernel, 0);
  }
  for (int left = count; left;)
    for (thread = 0; thread < count; ++thread) {
      if (done[thread]) continue;
      threadIdx = {thread % block.x, thread / block.x % block.y, thread / block.x / block.y}, waiting = 0;
      swapcontext(&scheduler, &threads[thread]);
      if (!waiting) done[thread] = 1, --left;
    }
  uint64_t sum = 0;
  for (size_t i = 0; i < sizeof buffers; ++i) sum = sum * 1000003 + ((unsigned char*)buffers)[i];
  printf("%d result %zu\n", number, (size_t)sum);
}

void ptx(int line, const char* text, std::initializer_list<Operand> operands) {
  const Operand* each = operands.begin();
  if (strstr(text, "cp.async.c")) {
    note("store", (void*)each[0].in, 16, nullptr, line);
    memcpy((void*)each[0].in, (void*)each[1].in, 16);
  } else if (strstr(text, "ldmatrix")) {
    note("load", (void*)each[4].in, 16, nullptr, line);
    for (int i = 0; i < 4; ++i) *each[i].out = ((unsigned*)each[4].in)[i];
  } else if (strstr(text, "stmatrix")) {
    note("store", (void*)each[0].in, 16, nullptr, line);
    for (int i = 0; i < 4; ++i) ((unsigned*)each[0].in)[i] = each[1 + i].in;
  } else if (strstr(text, "mma")) {
    for (int i = 0; i < 4; ++i) *each[i].out = *each[i].out * 31 + each[4 + i].in * 7 + each[8 + i % 2].in;
  }
}

#define CALLER __builtin_return_address(0)
#define HOOKS(prefix, size)                                                             \
  void __tsan_##prefix##read##size(void* p) { note("load", p, size, CALLER); }          \
  void __tsan_##prefix##write##size(void* p) { note("store", p, size, CALLER); }
extern "C" {
HOOKS(, 1) HOOKS(, 2) HOOKS(, 4) HOOKS(, 8) HOOKS(, 16)
HOOKS(unaligned_, 2) HOOKS(unaligned_, 4) HOOKS(unaligned_, 8) HOOKS(unaligned_, 16)
void __tsan_read_range(void* p, size_t size) { note("load", p, size, CALLER); }
void __tsan_write_range(void* p, size_t size) { note("store", p, size, CALLER); }
void __tsan_init() {}
void __tsan_func_entry(void*) {}
void __tsan_func_exit() {}
}

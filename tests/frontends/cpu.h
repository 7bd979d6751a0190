// Enough of CUDA for g++ to compile a generated file. cpu.cpp runs its launches.
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

#define __global__
#define __device__
#define __host__
#define __forceinline__ inline
#define __shared__ static
#define __align__(bytes) __attribute__((aligned(bytes)))

typedef short half;  // the kernels hold only small whole numbers
struct alignas(8) uint2 { unsigned x, y; };
struct alignas(16) uint4 { unsigned x, y, z, w; };
struct dim3 {
  unsigned x, y, z;
  dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
};

extern dim3 threadIdx, blockIdx, blockDim, gridDim;
void __syncthreads();

template <class T> T atomicAdd(T* address, T value) {
  T old = *address;
  *address += value;
  return old;
}

namespace cpu {

struct Configuration {
  dim3 grid, block;
  size_t dynamic_bytes = 0;
};

// Runs every block, and prints a digest of all outputs.
void launch(Configuration configuration, void (*thread)(void*), void* closure);

template <class Thread> void launch(Configuration configuration, Thread thread) {
  launch(configuration, [](void* closure) { (*static_cast<Thread*>(closure))(); }, &thread);
}

// An argument that becomes an array of whatever type is wanted, holding whole numbers from 1 to 251.
struct Input {
  template <class T> operator const T*() const {
    constexpr unsigned count = 8192;
    alignas(16) static T values[count];
    for (unsigned i = 0; i < count; ++i) values[i] = (i * 2654435761u >> 12) % 251 + 1;
    return values;
  }
};

void* output_buffer(int number);

struct Output {
  int number;
  template <class T> operator T*() const { return static_cast<T*>(output_buffer(number)); }
};

// The compiled files, which the harness lists.
extern void (*const programs[])();

}  // namespace cpu

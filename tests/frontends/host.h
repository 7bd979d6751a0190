// Enough of CUDA and HIP for g++ to compile a kernel. host.cpp runs it thread by thread.
#include <cstdint>
#include <cstring>
#include <initializer_list>
#define __global__
#define __device__
#define __host__
#define __forceinline__ inline
#define __shared__ static __attribute__((section("shared")))
#define _Float16 short
typedef short half;
struct dim3 { unsigned x, y = 1, z = 1; };
struct alignas(8) float2 { float x, y; };
struct alignas(16) float4 { float x, y, z, w; };
struct alignas(16) uint4 { unsigned x, y, z, w; };
extern dim3 threadIdx, blockDim, blockIdx;
void __syncthreads();
void launch(int number, dim3 block, void (*kernel)());
inline int min(int a, int b) { return a < b ? a : b; }
inline int max(int a, int b) { return a > b ? a : b; }
inline size_t __cvta_generic_to_shared(const void* p) { return (size_t)p; }  // the program lies below 4 GB

// A kernel's pointer argument, of whatever type.
struct Buffer {
  int number;
  template <class T> operator T*() const { extern float buffers[3][1 << 16]; return (T*)buffers[number]; }
};

// Stands in for inline PTX. The tensor-core instructions only mix their operands, in a way that any misplaced one shows in.
struct Operand {
  unsigned* out = nullptr;
  uint64_t in = 0;
};
template <class T> Operand out(T& each) { return {(unsigned*)&each}; }
template <class T> Operand in(T each) { return {nullptr, (uint64_t)each}; }
void ptx(int line, const char* text, std::initializer_list<Operand> operands);

template <class Half4, class Sums> Sums __builtin_amdgcn_mfma_f32_16x16x16f16(Half4 a, Half4 b, Sums c, int, int, int) {
  for (int i = 0; i < 4; ++i) c[i] = c[i] / 2 + a[i] + b[3 - i];
  return c;
}

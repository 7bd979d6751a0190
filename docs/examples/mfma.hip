#include <hip/hip_runtime.h>

typedef _Float16 half4 __attribute__((vector_size(8)));
typedef float sums __attribute__((vector_size(16)));
struct alignas(16) half8 { half4 low, high; };

// C = A times A transposed, where A is 16 x 64. One wave of 64 lanes makes it.
__global__ void gram(const half8* A, float* C) {
  __shared__ alignas(16) _Float16 tile[16][64];
  const int lane = threadIdx.x, row = lane % 16;
  sums c = {};

  for (int v = lane; v < 16 * 8; v += 64)
    *reinterpret_cast<half8*>(&tile[v / 8][v % 8 * 8]) = A[v];
  __syncthreads();
  for (int col = lane / 16 * 8; col < 64; col += 32) {
    const half8 a = *reinterpret_cast<half8*>(&tile[row][col]);
    c = __builtin_amdgcn_mfma_f32_16x16x16f16(a.low, a.low, c, 0, 0, 0);
    c = __builtin_amdgcn_mfma_f32_16x16x16f16(a.high, a.high, c, 0, 0, 0);
  }
  for (int i = 0; i < 4; ++i) C[(lane / 16 * 4 + i) * 16 + row] = c[i];
}

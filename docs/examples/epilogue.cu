#include <cuda_fp16.h>

#define STMATRIX_X4(to, v)                                                      \
  asm volatile("stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1,%2,%3,%4};" \
               :: "r"(unsigned(__cvta_generic_to_shared(to))), "r"(v.x), "r"(v.y), "r"(v.z), "r"(v.w) : "memory")

// Turns the fragments of a 64 x 64 result, as mma leaves them in 4 warps, into whole rows.
__global__ void epilogue(const uint4* fragments, uint4* out) {
  __shared__ alignas(128) half tile[64][64];
  const int t = threadIdx.x, lane = t % 32, row = t / 32 * 16 + lane % 16;

  for (int n = 0; n < 4; ++n) {
    const uint4 held = fragments[n * 128 + t];
    const int col = 16 * n + lane / 16 * 8;
    STMATRIX_X4(&tile[row][col], held);
  }
  __syncthreads();
  for (int v = t; v < 64 * 8; v += 128)
    out[v] = *reinterpret_cast<uint4*>(&tile[v / 8][v % 8 * 8]);
}

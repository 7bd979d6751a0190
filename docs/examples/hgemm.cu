#include <cuda_fp16.h>

#define SHARED(p) unsigned(__cvta_generic_to_shared(p))
#define CP_ASYNC(to, from) \
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" :: "r"(SHARED(to)), "l"(from) : "memory")
#define CP_WAIT() asm volatile("cp.async.wait_all;" ::: "memory")
#define LDMATRIX_X4(r, from)                                                    \
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];" \
               : "=r"(r[0]), "=r"(r[1]), "=r"(r[2]), "=r"(r[3]) : "r"(SHARED(from)) : "memory")
#define MMA(c, a, b0, b1)                                                                                  \
  asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};" \
      : "+f"(c[0]), "+f"(c[1]), "+f"(c[2]), "+f"(c[3])                                                      \
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b0), "r"(b1))

// C = A times B transposed, where both are 64 x K. Each of 4 warps makes 16 rows of C.
__global__ void hgemm(const half* A, const half* B, float* C, int K) {
  __shared__ alignas(128) half As[64][64], Bs[64][64];
  const int lane = threadIdx.x % 32, top = threadIdx.x / 32 * 16;
  unsigned a[4], b[4];
  float c[8][4] = {};

  for (int k0 = 0; k0 < K; k0 += 64) {
    for (int v = threadIdx.x; v < 64 * 8; v += 128) {
      const int row = v / 8, col = v % 8 * 8;
      CP_ASYNC(&As[row][col], &A[row * K + k0 + col]);
      CP_ASYNC(&Bs[row][col], &B[row * K + k0 + col]);
    }
    CP_WAIT();
    __syncthreads();
    const int row = lane % 16;
    for (int col = lane / 16 * 8; col < 64; col += 16) {
      LDMATRIX_X4(a, &As[top + row][col]);
      for (int n = 0; n < 4; ++n) {
        LDMATRIX_X4(b, &Bs[16 * n + row][col]);
        MMA(c[2 * n], a, b[0], b[2]);
        MMA(c[2 * n + 1], a, b[1], b[3]);
      }
    }
    __syncthreads();
  }
  for (int n = 0; n < 8; ++n)
    for (int i = 0; i < 4; ++i)
      C[(top + i / 2 * 8 + lane / 4) * 64 + 8 * n + lane % 4 * 2 + i % 2] = c[n][i];
}

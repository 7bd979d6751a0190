#include <mma.h>
using namespace nvcuda::wmma;

// C = A times B transposed, where both are 16 x 64. One warp does it all.
__global__ void wmma_product(const half* A, const half* B, float* C) {
  constexpr int PITCH = 72;
  __shared__ alignas(128) half As[16][PITCH], Bs[16][PITCH];
  for (int pass = 0; pass < 4; ++pass) {
    const int row = 4 * pass + threadIdx.x / 8, col = threadIdx.x % 8 * 8;
    *(int4*)&As[row][col] = *(const int4*)&A[row * 64 + col];
    *(int4*)&Bs[row][col] = *(const int4*)&B[row * 64 + col];
  }
  __syncthreads();

  fragment<matrix_a, 16, 16, 16, half, row_major> a;
  fragment<matrix_b, 16, 16, 16, half, col_major> b;
  fragment<accumulator, 16, 16, 16, float> c;
  fill_fragment(c, 0.0f);
  for (int k = 0; k < 64; k += 16) {
    load_matrix_sync(a, &As[0][k], PITCH);
    load_matrix_sync(b, &Bs[0][k], PITCH);
    mma_sync(c, a, b, c);
  }
  store_matrix_sync(C, c, 16, mem_row_major);
}

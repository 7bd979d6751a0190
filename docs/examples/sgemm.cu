#define FOUR(first) (*(float4*)&(first))
constexpr int BM = 128, BN = 128, BK = 8;

// C = A B, all row-major. A block of 256 threads makes a tile of C, 8 x 8 to a thread.
__global__ void sgemm(const float* A, const float* B, float* C, int N, int K) {
  __shared__ alignas(16) float As[BK][BM];  // transposed
  __shared__ alignas(16) float Bs[BK][BN];
  const int t = threadIdx.x, y = t / 16 * 4, x = t % 16 * 4;
  const int m = t / 2, k = t % 2 * 4, top = blockIdx.y * BM, left = blockIdx.x * BN;
  alignas(16) float a[8], b[8], c[8][8] = {};

  for (int k0 = 0; k0 < K; k0 += BK) {
    FOUR(a[0]) = FOUR(A[(top + m) * K + k0 + k]);
    for (int i = 0; i < 4; ++i)
      As[k + i][m] = a[i];
    FOUR(Bs[t / 32][t % 32 * 4]) = FOUR(B[(k0 + t / 32) * N + left + t % 32 * 4]);
    __syncthreads();
    for (int d = 0; d < BK; ++d) {
      for (int h = 0; h < 2; ++h) {
        FOUR(a[4 * h]) = FOUR(As[d][64 * h + y]);
        FOUR(b[4 * h]) = FOUR(Bs[d][64 * h + x]);
      }
      for (int i = 0; i < 8; ++i)
        for (int j = 0; j < 8; ++j) c[i][j] += a[i] * b[j];
    }
    __syncthreads();
  }
  for (int i = 0; i < 8; ++i)
    for (int h = 0; h < 2; ++h)
      FOUR(C[(top + i / 4 * 64 + y + i % 4) * N + left + 64 * h + x]) = FOUR(c[i][4 * h]);
}

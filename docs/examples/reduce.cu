constexpr int THREADS = 256;

// Each block sums THREADS numbers, adding neighbours first.
__global__ void interleaved(const float* in, float* out) {
  __shared__ float sum[THREADS];
  const int t = threadIdx.x;
  sum[t] = in[blockIdx.x * THREADS + t];

  for (int step = 1; step < THREADS; step *= 2) {
    __syncthreads();
    const int i = 2 * step * t;
    if (i < THREADS)
      sum[i] += sum[i + step];
  }
  if (t == 0) out[blockIdx.x] = sum[0];
}

// The same sum, folding the upper half onto the lower.
__global__ void folded(const float* in, float* out) {
  __shared__ float sum[THREADS];
  const int t = threadIdx.x;
  sum[t] = in[blockIdx.x * THREADS + t];

  for (int step = THREADS / 2; step > 0; step /= 2) {
    __syncthreads();
    if (t < step)
      sum[t] += sum[t + step];
  }
  if (t == 0) out[blockIdx.x] = sum[0];
}

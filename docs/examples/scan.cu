constexpr int N = 512;

// An inclusive prefix sum of N numbers, by N / 2 threads.
__global__ void scan(const int* in, int* out) {
  __shared__ int tree[N];
  const int t = threadIdx.x;
  for (int i = t; i < N; i += N / 2) tree[i] = in[i];

  for (int span = 1; span < N; span *= 2) {  // up: sums of ever longer runs
    __syncthreads();
    const int last = 2 * span * (t + 1) - 1;
    if (last < N)
      tree[last] += tree[last - span];
  }
  for (int span = N / 4; span > 0; span /= 2) {  // down: the places between
    __syncthreads();
    const int last = 2 * span * (t + 1) - 1;
    if (last + span < N)
      tree[last + span] += tree[last];
  }
  __syncthreads();
  for (int i = t; i < N; i += N / 2) out[i] = tree[i];
}

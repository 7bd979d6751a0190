__global__ void histogram(const unsigned char* in, unsigned* out, int n) {
  __shared__ unsigned bins[256];
  const int t = threadIdx.x;
  bins[t] = 0;
  __syncthreads();
  if (t < n)
    atomicAdd(&bins[in[t]], 1);
  __syncthreads();
  out[t] = bins[t];
}

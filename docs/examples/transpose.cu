constexpr int TILE = 32, ROWS = 8;

// Transposes an n x n matrix, one tile to a block. n is a multiple of TILE.
__global__ void transpose(const float* in, float* out, int n) {
  __shared__ float tile[TILE][TILE];
  const int x = threadIdx.x, top = blockIdx.y * TILE, left = blockIdx.x * TILE;

  for (int y = threadIdx.y; y < TILE; y += ROWS)
    tile[y][x] = in[(top + y) * n + left + x];
  __syncthreads();
  for (int y = threadIdx.y; y < TILE; y += ROWS)
    out[(left + y) * n + top + x] = tile[x][y];
}

void launch(const float* in, float* out, int n) {
  transpose<<<dim3(n / TILE, n / TILE), dim3(TILE, ROWS)>>>(in, out, n);
}

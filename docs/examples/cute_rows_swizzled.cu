#include <cute/tensor.hpp>
using namespace cute;

// Adds up each row of a 32 x 32 matrix. One warp does it all.
__global__ void row_sums(const float* in, float* sums) {
  // Plain is row-major, with no padding.
  using Plain = Layout<Shape<_32, _32>, Stride<_32, _1>>;
  __shared__ alignas(128) float storage[32 * 32];
  auto layout = composition(Swizzle<3, 2, 3>{}, Plain{});
  Tensor tile = make_tensor(make_smem_ptr(storage), layout);
  Tensor matrix = make_tensor(make_gmem_ptr(in), Plain{});

  // Eight neighbouring lanes copy one row, four floats each.
  using Lanes = Layout<Shape<_4, _8>, Stride<_8, _1>>;
  Copy_Atom<UniversalCopy<uint128_t>, float> atom;
  auto fill = make_tiled_copy(atom, Lanes{}, Layout<Shape<_1, _4>>{});
  auto mine = fill.get_slice(threadIdx.x);
  copy(fill, mine.partition_S(matrix), mine.partition_D(tile));
  __syncthreads();

  // Then lane t adds up row t, four floats at a time.
  Tensor vectors = recast<float4>(tile);
  float sum = 0;
  for (int col = 0; col < 8; ++col) {
    const float4 v = vectors(threadIdx.x, col);
    sum += v.x + v.y + v.z + v.w;
  }
  sums[threadIdx.x] = sum;
}

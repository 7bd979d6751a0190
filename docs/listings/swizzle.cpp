#include <cstdio>

// [template]
template <int Bits, int Base, int Shift>
constexpr int swizzle(int offset) {
  static_assert(Shift >= Bits);
  constexpr int y_mask = ((1 << Bits) - 1) << (Base + Shift);
  return offset ^ ((offset & y_mask) >> Shift);
}
// [/template]

int main() {
  static int source[32][64], result[64][32];
  for (int i = 0; i < 32 * 64; ++i) source[i / 64][i % 64] = i;

  // [loop]
  int tile[32 * 64];
  for (int y = 0; y < 32; ++y)
    for (int x = 0; x < 64; ++x)
      tile[swizzle<5, 0, 6>(y * 64 + x)] = source[y][x];

  for (int x = 0; x < 64; ++x)
    for (int y = 0; y < 32; ++y)
      result[x][y] = tile[swizzle<5, 0, 6>(y * 64 + x)];
  // [/loop]

  for (int i = 0; i < 32 * 64; ++i) {
    if (result[i % 64][i / 64] != i) return 1;
    std::printf("%d\n", swizzle<5, 0, 6>(i));
  }
}

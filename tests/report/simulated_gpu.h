// Stands in for cuda_runtime.h, so that the host's part of a program can run without a GPU.
// Its GPU takes 3 cycles a wavefront, and never merges phases.
#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <map>
#include <set>

#define __device__
#define __global__
#define __shared__
#define asm
#define volatile(...)
#define __syncthreads()
#define atomicAdd(...)
#define clock64() 0
#define __cvta_generic_to_shared(pointer) 0
using std::max;
struct uint4 { unsigned x, y, z, w; } threadIdx, blockDim;

enum cudaError_t { cudaSuccess };
struct cudaFuncAttributes { int ptxVersion = 80; };
struct cudaDeviceProp { const char* name = "Simulated"; int major = 8, minor = 0; size_t sharedMemPerBlockOptin = 99999; };
#define cudaGetErrorString(status) ""
#define cudaGetDeviceProperties(...) cudaSuccess
#define cudaFuncGetAttributes(...) cudaSuccess
#define cudaFuncSetAttribute(...) cudaSuccess
#define cudaGetLastError() cudaSuccess
#define cudaMalloc(pointer, size) (*(pointer) = static_cast<Trial*>(std::malloc(size)), cudaSuccess)
#define cudaMemcpy(to, from, size, kind) (std::memcpy(to, from, size), cudaSuccess)
#define cudaFree(pointer) (std::free(pointer), cudaSuccess)

template <class Op, class Trial> void simulate(Trial* trial, int repeats) {
  const int run = Op::kWholeWarp ? 8 : 128 / max(Op::kBytes, 4);
  std::map<int, std::map<int, std::set<int>>> words;  // by phase and bank
  for (int lane = 0; lane < 32; ++lane) {
    if (int at = trial->address[lane]; at >= 0) words[lane / run][at / 4 % 32].insert(at / 4);
    for (int b = 0; b < Op::kBytes; ++b) {
      const auto from = Op::source(lane, b);
      if (trial->address[from.lane] < 0) continue;
      auto &held = reinterpret_cast<unsigned char*>(&trial->registers[lane])[b], &kept = trial->image[trial->address[from.lane] + from.byte];
      (Op::kStores ? kept : held) = Op::kStores ? held : kept;
    }
  }
  trial->cycles = 0;
  for (auto& [phase, banks] : words) {
    size_t depth = 0;
    for (auto& [bank, queue] : banks) depth = max(depth, queue.size());
    trial->cycles += 3 * depth * repeats;
  }
}

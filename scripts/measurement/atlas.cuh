// Times the versions of a kernel, as written and patched, and compares their outputs.
#include <cuda_fp16.h>
#include <cuda_runtime.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <vector>

constexpr int kWarmUps = 20, kSamples = 51, kLaunchesPerSample = 10;
constexpr unsigned kPoison = 0xffffffff;  // a NaN as float or half, and negative as int: never a right answer

void require(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(status));
  std::exit(2);
}

// Launches one version of a kernel, with two inputs and an output.
template <class T> using Start = void (*)(const T*, const T*, unsigned*);

template <class T> T* random_input(size_t count, unsigned seed) {
  std::mt19937 random(seed);
  std::uniform_real_distribution<float> value(1, 100);
  std::vector<T> host(count);
  for (T& each : host) each = static_cast<T>(value(random));
  T* device;
  require(cudaMalloc(&device, count * sizeof(T)));
  require(cudaMemcpy(device, host.data(), count * sizeof(T), cudaMemcpyHostToDevice));
  return device;
}

template <class T> struct Buffers {
  T *a, *b;
  unsigned* out;
  size_t out_words;

  std::vector<unsigned> output_of(Start<T> start) const {
    std::vector<unsigned> host(out_words);
    require(cudaMemset(out, kPoison & 0xff, out_words * sizeof(unsigned)));
    start(a, b, out);
    require(cudaGetLastError());
    require(cudaMemcpy(host.data(), out, out_words * sizeof(unsigned), cudaMemcpyDeviceToHost));
    return host;
  }

  // Several launches are queued together, so that the GPU does not wait for the host between them.
  float microseconds_of(Start<T> start) const {
    cudaEvent_t begin, end;
    require(cudaEventCreate(&begin));
    require(cudaEventCreate(&end));
    start(a, b, out);
    require(cudaEventRecord(begin));
    for (int launch = 0; launch < kLaunchesPerSample; ++launch) start(a, b, out);
    require(cudaEventRecord(end));
    require(cudaEventSynchronize(end));
    require(cudaGetLastError());
    float milliseconds;
    require(cudaEventElapsedTime(&milliseconds, begin, end));
    require(cudaEventDestroy(begin));
    require(cudaEventDestroy(end));
    return 1000 * milliseconds / kLaunchesPerSample;
  }
};

// Prints a line for each version: the example, the verdict on its output, and the quartiles of its time.
// `once` is for the profiler, which then sees one launch of each version.
template <class T>
void compare(const char* name, std::vector<Start<T>> versions, size_t in_count, size_t out_words, bool once) {
  Buffers<T> buffers{random_input<T>(in_count, 1), random_input<T>(in_count, 2), nullptr, out_words};
  require(cudaMalloc(&buffers.out, out_words * sizeof(unsigned)));
  std::vector<std::vector<unsigned>> outputs;
  for (Start<T> start : versions) outputs.push_back(buffers.output_of(start));

  if (!once) {
    // The versions take turns, so that a drifting clock affects them alike.
    std::vector<std::vector<float>> times(versions.size());
    for (int sample = -kWarmUps; sample < kSamples; ++sample)
      for (size_t v = 0; v < versions.size(); ++v) {
        const float time = buffers.microseconds_of(versions[v]);
        if (sample >= 0) times[v].push_back(time);
      }
    for (size_t v = 0; v < versions.size(); ++v) {
      const bool whole = std::count(outputs[v].begin(), outputs[v].end(), kPoison) == 0;
      const char* verdict = !whole ? "incomplete" : outputs[v] == outputs[0] ? "same" : "different";
      std::sort(times[v].begin(), times[v].end());
      std::printf("%s %s %.2f %.2f %.2f\n", name, verdict, times[v][kSamples / 4], times[v][kSamples / 2],
                  times[v][3 * kSamples / 4]);
    }
  }
  require(cudaFree(buffers.a));
  require(cudaFree(buffers.b));
  require(cudaFree(buffers.out));
}

void print_gpu() {
  cudaDeviceProp gpu;
  require(cudaGetDeviceProperties(&gpu, 0));
  std::printf("%s, compute capability %d.%d\n", gpu.name, gpu.major, gpu.minor);
}

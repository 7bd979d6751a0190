constexpr int N = 256;
struct Particle { float x, y, z, mass; };

// The moment, along x, of each particle's neighbour on a ring.
__global__ void structs(const Particle* in, float* out) {
  __shared__ Particle ring[N];
  const int t = threadIdx.x, next = (t + 1) % N;
  ring[t] = in[t];
  __syncthreads();
  const float x = ring[next].x;
  const float mass = ring[next].mass;
  out[t] = x * mass;
}

struct Particles { float x[N], y[N], z[N], mass[N]; };

// The same, with an array for each field.
__global__ void arrays(const Particle* in, float* out) {
  __shared__ Particles ring;
  const int t = threadIdx.x, next = (t + 1) % N;
  const Particle own = in[t];
  ring.x[t] = own.x;
  ring.y[t] = own.y;
  ring.z[t] = own.z;
  ring.mass[t] = own.mass;
  __syncthreads();
  const float x = ring.x[next];
  const float mass = ring.mass[next];
  out[t] = x * mass;
}

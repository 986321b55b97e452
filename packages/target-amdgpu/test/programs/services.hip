// What HIP's headers make of printf, malloc, mathematics and shuffles, in terms of ROCm's device libraries.
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))

extern "C" {
__device__ int printf(const char *, ...);
__device__ void *__ockl_dm_alloc(unsigned long long);
__device__ void __ockl_dm_dealloc(void *);
__device__ unsigned long __ockl_get_local_id(unsigned);
__device__ int __ockl_wfred_add_i32(int);
__device__ float __ocml_sin_f32(float);
__device__ double __ocml_exp_f64(double);

__global__ void services(int *out, int count) {
  unsigned lane = __ockl_get_local_id(0);
  int *list = (int *)__ockl_dm_alloc(count * sizeof(int));
  for (int i = 0; i < count; i++) list[i] = out[i] * lane;
  printf("lane %u of %s has %d and %f\n", lane, "the wave", list[lane % count], 0.5 * count);
  __ockl_dm_dealloc(list);
}

__global__ void mathematics(double *out) {
  int lane = __ockl_get_local_id(0);
  out[lane] = __ocml_sin_f32(lane) + __ocml_exp_f64(lane / 8.0) + __ockl_wfred_add_i32(lane);
}
}

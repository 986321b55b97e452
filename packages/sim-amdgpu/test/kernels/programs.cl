// Kernels for programs.test.ts, which says what each must give.
typedef unsigned uint;
typedef uint uint16 __attribute__((ext_vector_type(16)));
typedef short short2 __attribute__((ext_vector_type(2)));

#define item() __builtin_amdgcn_workitem_id_x()
#define OUTLINED __attribute__((noinline)) static

static void barrier(void) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

kernel void diverge(global uint *data) {
  uint x = data[item()] | 1, y = data[item() ^ 1] % 1000 + 1;
  while (y) {
    uint rest = x % y;
    x = y, y = rest;
    if (x == 12) break;
  }
  data[256 + item()] = x;
}

kernel void reverse(global uint *data, local unsigned short *highs) {
  local uint words[100];
  words[item()] = data[item()];
  highs[item()] = data[item()] >> 16;
  barrier();
  data[256 + item()] = words[99 - item()] + words[item() / 2] + words[item() / 2 + 7] + highs[(item() + 64) % 100];
}

OUTLINED uint descend(uint depth, private uint *total) {
  uint own = depth;
  if (depth) own += 3 * descend(depth - 1, &own);
  *total += own;
  return own ^ depth;
}

kernel void recurse(global uint *data) {
  uint total = 0;
  descend(data[item()] % 5, &total);
  data[256 + item()] = total;
}

OUTLINED void bump(uint *word) { *word = *word * 3 + 1; }

kernel void anywhere(global uint *data) {
  local uint shared[100];
  uint own[4] = {5, 6, 7, 8}, i = item();
  shared[i] = 9;
  bump(i % 3 == 0 ? (uint *)&shared[i] : i % 3 == 1 ? (uint *)&own[i & 3] : (uint *)&data[i]);
  data[256 + i] = shared[i] + own[i & 3] + data[i];
}

OUTLINED uint twice(uint x) { return 2 * x; }
OUTLINED uint square(uint x) { return x * x; }
#pragma OPENCL EXTENSION __cl_clang_function_pointers : enable
uint (*global choices[2])(uint) = {twice, square};
global uint bias[2] = {10, 20};

kernel void indirect(global uint *data) { data[256 + item()] = choices[data[item()] & 1](item()) + bias[item() & 1]; }

kernel void subscript(global uint *data) {
  uint16 row = ((global uint16 *)data)[item() & 7];
  row[data[0] & 15] = item();
  data[256 + item()] = row[data[1] & 15] + row[data[0] & 15] + row[item() & 15];
}

kernel void narrow(global uint *data) {
  volatile signed char bytes[8];
  for (int i = 0; i < 8; i++) bytes[i] = data[item()] >> (3 * i);
  short2 pair = {bytes[item() & 7], ((global short *)data)[item() + 1]};
  ((global short2 *)data)[256 + item()] = pair + (short2)(1, 2);
}

kernel void atomics(global uint *data) {
  local uint sum, winner;
  local long least;
  uint x = data[item()], expected = 0;
  if (item() == 0) sum = winner = least = 0;
  barrier();
  __atomic_fetch_add(&sum, x, __ATOMIC_RELAXED);
  __atomic_fetch_min(&least, (long)(int)x, __ATOMIC_RELAXED);
  if (__atomic_compare_exchange_n(&winner, &expected, 5, 0, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) data[259] += 1;
  __atomic_fetch_max(&data[260], x, __ATOMIC_RELAXED);
  __atomic_fetch_nand(&data[261], -1, __ATOMIC_RELAXED);
  __atomic_fetch_add((global unsigned long *)&data[262], x, __ATOMIC_SEQ_CST);
  data[264 + __atomic_fetch_add(&data[511], 1, __ATOMIC_RELAXED)] = 1;
  barrier();
  data[256] = sum, data[257] = least, data[258] = winner;
}

kernel void handshake(global uint *data) {
  if (item() == 99) __atomic_store_n(&data[256], 7, __ATOMIC_RELEASE);
  if (item() == 0) {
    while (!__atomic_load_n(&data[256], __ATOMIC_ACQUIRE));
    data[257] = data[256] + 1;
  }
}

kernel void neighbours(global uint *data) {
  uint x = data[item()];
  data[256 + item()] = __builtin_amdgcn_update_dpp(7u, x, 0x111, 15, 15, 0) + __builtin_amdgcn_ds_swizzle(x, 0x041f) +
                       __builtin_amdgcn_ds_bpermute(4 * (item() ^ 3), x);
}

kernel void coordinates(global uint *data) {
  uint x = __builtin_amdgcn_workgroup_id_x() * __builtin_amdgcn_workgroup_size_x() + item();
  uint y = __builtin_amdgcn_workgroup_id_y() * __builtin_amdgcn_workgroup_size_y() + __builtin_amdgcn_workitem_id_y();
  uint z = __builtin_amdgcn_workgroup_id_z() * __builtin_amdgcn_workgroup_size_z() + __builtin_amdgcn_workitem_id_z();
  data[(z * __builtin_amdgcn_grid_size_y() + y) * __builtin_amdgcn_grid_size_x() + x] = x + 100 * y + 10000 * z;
}

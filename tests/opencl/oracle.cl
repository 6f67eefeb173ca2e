/* The kernels of oracle.py that are more than an expression. */

kernel void ids(global int *out) {
  size_t place = 0;
  for (int d = 2; d >= 0; d--) place = place * get_global_size(d) + get_global_id(d) - get_global_offset(d);
  out += 32 * place;
  *out++ = get_work_dim();
  for (uint d = 0; d < 3; d++) {
    vstore4((int4)(get_global_id(d), get_local_id(d), get_group_id(d), get_global_offset(d)), 0, out + 7 * d);
    vstore3((int3)(get_global_size(d), get_local_size(d), get_num_groups(d)), 0, out + 7 * d + 4);
  }
}

inline uint sum_before(local uint *room, uint id, uint distance) { return id >= distance ? room[id - distance] : 0; }

/* A local scalar that one work-item sets is what Clang would keep in a register. */
kernel void scan(global uint *out, global const uint *in, local uint *room) {
  local uint total;
  local uchar odd[3];
  uint id = get_local_id(0), size = get_local_size(0);
  room[id] = in[get_global_id(0)];
  for (uint distance = 1; distance < size; distance *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    uint more = sum_before(room, id, distance);
    barrier(CLK_LOCAL_MEM_FENCE);
    room[id] += more;
  }
  if (id == size - 1) total = room[id], odd[size % 3] = size;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = total - room[id] + odd[size % 3];
}

kernel void atomics(global int *out, global const int *in) {
  local int bins[8];
  int x = in[get_global_id(0)], id = get_local_id(0);
  if (id < 8) bins[id] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_inc(&bins[x & 7]);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (id < 8) atomic_add(&out[id], bins[id]);
  atomic_sub(&out[8], x >> 12), atomic_dec(&out[9]), atomic_xor(&out[10], x), atomic_or(&out[11], x & 0x5550);
  atomic_min(&out[12], x), atomic_max(&out[13], x), atomic_max((global uint *)&out[14], (uint)x), atom_inc(&out[15]);
  for (int seen = 0, before; (before = atomic_cmpxchg(&out[16], seen, seen + id)) != seen;) seen = before;
  atomic_add(&out[17], atomic_xchg(&out[18], 5));
}

kernel void copies(global int2 *out, global const int2 *in) {
  local int2 tile[40];
  event_t event = async_work_group_strided_copy(tile, in + get_group_id(0), 40, 3, 0);
  wait_group_events(1, &event);
  event = async_work_group_copy(out + 50 * get_group_id(0), tile, 40, 0);
  wait_group_events(1, &event);
}

kernel void elements(global int16 *out, global const int *in) {
  size_t i = get_global_id(0);
  int8 x = vload8(i, in + 1);
  uint4 mask = as_uint4(vload4(i, in + 300));
  out[2 * i] = (int16)(shuffle(x, mask), shuffle2(x.lo, x.odd, mask), x.s7531,
                       any(x), all(x.s01), any(x.s0), all(x.s456));
}

kernel void halves(global float *out, global const float *in, global half *room) {
  size_t i = get_global_id(0);
  float x = in[i] * (i % 3 ? 1 : 1e-6f);
  vstore_half(x, 8 * i, room), vstore_half_rtz(x, 8 * i + 1, room), vstore_half_rtp(x, 8 * i + 2, room);
  vstore_half_rtn(x, 8 * i + 3, room), vstore_half4((float4)(x, -x, 3 * x, x / 7), 2 * i + 1, room);
  vstore8(vload_half8(i, room), i, out);
}

kernel void geometry(global float16 *out, global const float *in) {
  size_t i = get_global_id(0);
  float4 x = fabs(vload4(i, in)), y = rint(vload4(i + 64, in));
  out[i] = (float16)(cross(rint(x), y), normalize(x.xyz), normalize(x.xy * 1e30f), dot(x, fabs(y)), length(x),
                     length(x.xy * 1e-30f), length(x.xyz * 1e30f), distance(x, -x), length(-x.x), dot(x.x, y.x));
}

typedef struct {
  char small;
  long large;
  float three[3];
} record;

constant int primes[] = {2, 3, 5, 7};

/* The C library has a function of this name, which `exp` calls. */
float expf(float x) { return exp(x) + 1; }

kernel void arguments(global long *out, char a, ulong b, float4 c, record d, ushort e, long16 f, constant int *g,
                      global int *nothing) {
  vstore8((long8)(a, b, c.w, d.small, d.large, 2 * d.three[2], e, f.sd), 0, out);
  vstore4((long4)(g[e], nothing == 0, primes[e % 4], expf(c.w)), 2, out);
}

/* wm_add on random lengths, weights, offsets and ranges, at odd addresses and in place, against plain C. */
// machine: gemmini-int8
// machine: gemmini-int8 dim=2 scratchpad_kib=1 accumulator_kib=1 clusters=3 warps=2
// machine: fpga-small
// machine: fpga-small store_scale=false cores=1 warps=1
#include <stdio.h>
#include <warpmesh/add.h>
#include <warpmesh/clusters.h>

enum { ROUNDS = 10, LONGEST = 6000, UNTOUCHED = 77 };

static int8_t a[LONGEST + 4], b[LONGEST + 4], out[LONGEST + 4];
static wm_add_t add;
static int wrong;

static uint32_t hash(uint32_t x) { return x *= 0x9E3779B1u, (x ^ x >> 15) * 0x85EBCA6Bu >> 16; }

static int8_t first(uint32_t i) { return (int8_t)hash(2 * i); }

static int8_t second(uint32_t i) { return (int8_t)hash(2 * i + 1); }

static void fill(const void *unused) {
  (void)unused;
  for (uint32_t i = (uint32_t)vx_hart_id(); i <= add.count; i += WM_ALL_THREADS) {
    add.out[i] = UNTOUCHED;
    if (i < add.count) ((int8_t *)add.a)[i] = first(i), ((int8_t *)add.b)[i] = second(i);
  }
}

static void compare(const void *unused) {
  (void)unused;
  const int least = add.least || add.most ? add.least : -128, most = add.least || add.most ? add.most : 127;
  for (uint32_t i = (uint32_t)vx_hart_id(); i <= add.count; i += WM_ALL_THREADS) {
    const int sum = add.a_weight * (first(i) - add.a_offset) + add.b_weight * (second(i) - add.b_offset);
    int wanted = (int)(add.scale * (float)sum + 0x1.8p23f - 0x1.8p23f);
    wanted = (add.activation == WM_RELU && wanted < 0 ? 0 : wanted) + add.offset;
    wanted = i == add.count ? UNTOUCHED : wanted < least ? least : wanted > most ? most : wanted;
    if (add.out[i] != wanted) __atomic_fetch_add(&wrong, 1, __ATOMIC_RELAXED);
  }
}

static void draw(uint32_t round) {
  uint32_t n = 100 * round;
  add = (wm_add_t){.a = a + round % 2, .b = b + round % 3, .scale = (float)(1 + hash(n++) % 7) / 512};
  add.out = round % 4 == 3 ? (int8_t *)add.b : out + round % 4;
  add.count = round == 0 ? LONGEST : 1 + hash(n++) % (round < 3 ? 2 * DIM : 50 * DIM);
  add.a_weight = (int8_t)hash(n++), add.b_weight = (int8_t)hash(n++);
  add.a_offset = (int8_t)hash(n++), add.b_offset = (int8_t)hash(n++);
  add.activation = round % 3 == 1 ? WM_RELU : WM_NO_ACTIVATION;
  if (round % 2) add.offset = (int8_t)(hash(n++) % 64 - 32), add.least = -90, add.most = 100;
}

int main(void) {
  for (uint32_t round = 0; round < ROUNDS; round++) {
    if (vx_core_id() == 0) draw(round);
    wm_meet();
    wm_spawn_all(fill, NULL);
    wm_meet();
    if (!wm_add(&add)) return 1;
    wm_spawn_all(compare, NULL);
    wm_meet();
  }
  if (wm_add(&(wm_add_t){.a = a, .out = out, .count = 1}) || wm_add(&(wm_add_t){.a = a, .b = b, .out = out})) return 2;
  if (wm_add(&(wm_add_t){.a = a, .b = b, .out = out, .count = 1, .activation = WM_SWISH})) return 3;
  if (vx_core_id() == 0) printf("%d wrong\n", wrong);
  return 0;
}

/* Every way to convert 16-bit floats gives the same bits, in main and in shared memory. */
// machine: virgo-fp16
// machine: virgo-fp32 rv64
#include <stdio.h>
#include <warpmesh/float16.h>

#if __riscv_xlen == 32
#include <vx_intrinsics.h>
#include <warpmesh/isa.h>
#define IS_FIRST (vx_core_id() == 0)
#define SLOT ((uint16_t *)WM_SHARED_BASE)
#else
static uint16_t slot;
#define IS_FIRST 1
#define SLOT (&slot)
#endif

static volatile float values[] = {1.00048828125f, 1.00146484375f, -1.01171875f, 65519, 65520, 3e-8f, -1e-40f, 3.4e38f};
static uint16_t stored;

#define SHOW(format, x)                                                                            \
  wm_store_##format(&stored, x);                                                                   \
  wm_store_##format(SLOT, x);                                                                      \
  __asm__ volatile("" ::: "memory");                                                               \
  if (stored != wm_to_##format(x) || wm_load_##format(SLOT) != wm_from_##format(stored)) return 1; \
  printf(" %04x %g", stored, (double)wm_load_##format(&stored))

int main(void) {
  if (!IS_FIRST) return 0;
  for (unsigned i = 0; i < sizeof values / sizeof *values; i++) {
    SHOW(fp16, values[i]);
    SHOW(bf16, values[i]);
    puts("");
  }
  /* The wide values are just past a tie, on which a float would land. */
#ifdef __FLT16_MAX__
  volatile _Float16 half = 3;
  volatile double past_half = 1 + 0x1p-11 + 0x1p-40;
  volatile int64_t whole = -2049;
  if (half * half + half != 12 || (int64_t)half != 3 || (uint64_t)half != 3) return 2;
  if ((_Float16)whole != -2048 || (_Float16)(uint64_t)-whole != 2048) return 3;
  if ((_Float16)past_half != 1 + 0x1p-10f || (_Float16)(-past_half + 0x1p-60L) != -1 - 0x1p-10f) return 4;
#endif
#ifdef __riscv_zfbfmin
  volatile __bf16 brain = 3;
  if ((float)(brain * brain) != 9) return 5;
#if __riscv_flen == 32 /* With instructions for doubles, Clang calls no library, and converts by way of a float. */
  volatile double past_brain = 1 + 0x1p-8 + 0x1p-40;
  if ((float)(__bf16)past_brain != 1 + 0x1p-7f) return 6;
#endif
#endif
  return 0;
}

/* FP32 matrix products, one element to a thread, in one file that runs both on the cluster and under qemu-riscv32.
 * QEMU computes every element in turn with the same code, and writes the CPU time that it took, then C. */
#include <stdint.h>

#define N 64
#define REPEATS 32

float a[N][N], b[N][N], c[N][N];

static void fill(unsigned first, unsigned step) {
  for (unsigned at = first; at < N * N; at += step) {
    a[at / N][at % N] = 1 / (float)(at + 3);
    b[at / N][at % N] = 7 / (float)(at % 101 + 1) - 1;
  }
}

/* With TRANSPOSED, each lane of a warp reads its own row of B, and so its own line of the cache. */
__attribute__((noinline)) static void multiply(unsigned first, unsigned step) {
  for (unsigned repeat = 0; repeat < REPEATS; repeat++) {
    for (unsigned at = first; at < N * N; at += step) {
      const unsigned i = at / N, j = at % N;
      float sum = c[i][j];
      for (unsigned k = 0; k < N; k++) sum += a[i][k] * (TRANSPOSED ? b[j][k] : b[k][j]);
      c[i][j] = sum;
    }
  }
}

__attribute__((used)) static void on_cluster(unsigned thread) {
  fill(thread, THREADS);
  __asm__ volatile("fence; .insn r 0x0B, 4, 0, x0, x0, x0" : : : "memory"); /* bar, for every warp */
  multiply(thread, THREADS);
}

static void linux_call(long number, long first, const void *buffer, long bytes) {
  register long a0 __asm__("a0") = first, a1 __asm__("a1") = (long)buffer, a2 __asm__("a2") = bytes;
  register long a7 __asm__("a7") = number;
  __asm__ volatile("ecall" : "+r"(a0) : "r"(a1), "r"(a2), "r"(a7) : "memory");
}

__attribute__((used)) static void under_qemu(unsigned one) {
  enum { WRITE = 64, EXIT = 93, CLOCK_GETTIME = 403, THREAD_CPU_CLOCK = 3, STANDARD_OUTPUT = 1 };
  int64_t times[2][2];
  fill(0, one);
  linux_call(CLOCK_GETTIME, THREAD_CPU_CLOCK, times[0], 0);
  multiply(0, one);
  linux_call(CLOCK_GETTIME, THREAD_CPU_CLOCK, times[1], 0);
  linux_call(WRITE, STANDARD_OUTPUT, times, sizeof times);
  linux_call(WRITE, STANDARD_OUTPUT, c, sizeof c);
  linux_call(EXIT, 0, 0, 0);
}

/* Only QEMU starts with a stack pointer. */
__asm__(
    ".section .text.init, \"ax\"\n.global _start\n_start:\n.option norelax\n"
    "  la gp, __global_pointer$; li a0, 1; beqz sp, 1f; call under_qemu\n"
    "1:li t0, -1; la t1, 2f; .insn r 0x0B, 1, 0, x0, t0, t1\n" /* wspawn */
    "2:li t0, -1; .insn r 0x0B, 0, 0, x0, t0, x0\n"            /* tmc */
    "  la gp, __global_pointer$; csrr a0, mhartid; slli t0, a0, 10; li sp, 0xFF000000; sub sp, sp, t0\n"
    "  call on_cluster; .insn r 0x0B, 0, 0, x0, x0, x0\n");

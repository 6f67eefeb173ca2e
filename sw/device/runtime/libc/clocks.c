/* The time. Every clock starts from 0 with the run and counts a cycle as a microsecond, so `clock` counts cycles. */
#include <stdint.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/times.h>
#include <time.h>
#include <unistd.h>

#include "hook.h"

#define CYCLES_PER_SECOND CLOCKS_PER_SEC
#define NANOSECONDS_PER_CYCLE (1000000000 / CYCLES_PER_SECOND)
_Static_assert(CYCLES_PER_SECOND == 1000000, "a cycle is a microsecond");

#define READ_CSR(name)                                 \
  ({                                                   \
    uintptr_t value;                                   \
    __asm__ volatile("csrr %0, " name : "=r"(value)); \
    value;                                             \
  })

static uint64_t cycles(void) {
#if __riscv_xlen == 64
  return READ_CSR("mcycle");
#else
  for (;;) {
    const uint32_t high = READ_CSR("mcycleh"), low = READ_CSR("mcycle");
    if (READ_CSR("mcycleh") == high) return (uint64_t)high << 32 | low;
  }
#endif
}

static struct timeval in_microseconds(void) {
  const uint64_t now = cycles();
  return (struct timeval){now / CYCLES_PER_SECOND, now % CYCLES_PER_SECOND};
}

static struct timespec in_nanoseconds(void) {
  const struct timeval now = in_microseconds();
  return (struct timespec){now.tv_sec, now.tv_usec * NANOSECONDS_PER_CYCLE};
}

static int check_clock(clockid_t clock) {
  const clockid_t last = 7; /* CLOCK_BOOTTIME, which only GNU sources see */
  return clock <= last ? 0 : fail(EINVAL);
}

static int idle(uint64_t duration) {
  for (const uint64_t start = cycles(); cycles() - start < duration;) {
  }
  return 0;
}

WEAK clock_t times(struct tms *spent) {
  const clock_t now = (clock_t)cycles();
  if (spent) *spent = (struct tms){.tms_utime = now};
  return now;
}

WEAK int gettimeofday(struct timeval *time, void *zone) {
  if (time) *time = in_microseconds();
  if (zone) *(struct timezone *)zone = (struct timezone){0};
  return 0;
}

WEAK int clock_gettime(clockid_t clock, struct timespec *time) {
  if (check_clock(clock)) return -1;
  *time = in_nanoseconds();
  return 0;
}

WEAK int clock_getres(clockid_t clock, struct timespec *step) {
  if (check_clock(clock)) return -1;
  if (step) *step = (struct timespec){.tv_nsec = NANOSECONDS_PER_CYCLE};
  return 0;
}

WEAK int timespec_get(struct timespec *time, int base) {
  if (base != TIME_UTC) return 0;
  *time = in_nanoseconds();
  return base;
}

WEAK int getrusage(int who, struct rusage *usage) {
  if (who != RUSAGE_SELF && who != RUSAGE_CHILDREN) return fail(EINVAL);
  *usage = (struct rusage){.ru_utime = who == RUSAGE_SELF ? in_microseconds() : (struct timeval){0}};
  return 0;
}

WEAK unsigned sleep(unsigned seconds) { return idle((uint64_t)seconds * CYCLES_PER_SECOND); }

WEAK int usleep(useconds_t microseconds) { return idle(microseconds); }

WEAK int nanosleep(const struct timespec *span, struct timespec *left) {
  (void)left; /* nothing interrupts it */
  if (span->tv_sec < 0 || span->tv_nsec < 0 || span->tv_nsec >= 1000000000) return fail(EINVAL);
  const uint32_t part = (span->tv_nsec + NANOSECONDS_PER_CYCLE - 1) / NANOSECONDS_PER_CYCLE;
  return idle((uint64_t)span->tv_sec * CYCLES_PER_SECOND + part);
}

/* C++: std::chrono's clocks. */

static int64_t nanoseconds(void) { return cycles() * NANOSECONDS_PER_CYCLE; }
ALIAS("_ZNSt6chrono3_V212steady_clock3nowEv", nanoseconds);
ALIAS("_ZNSt6chrono3_V212system_clock3nowEv", nanoseconds);

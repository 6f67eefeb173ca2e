/* NOT RUN ON REAL HARDWARE; see warpmesh_uio.h. */
#define _POSIX_C_SOURCE 200809L
#include "warpmesh_uio.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <poll.h>
#include <sched.h>
#include <stdio.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

enum { DEFAULT_TIMEOUT_MS = 10000, NOT_WAITING = -1 };

static size_t page_bytes(void) { return (size_t)sysconf(_SC_PAGESIZE); }

static int fail(int cause) {
  errno = cause;
  return -1;
}

static int read_attribute(const char *sysfs, unsigned map, const char *name, uint64_t *value) {
  char path[PATH_MAX];
  if (snprintf(path, sizeof path, "%s/maps/map%u/%s", sysfs, map, name) >= PATH_MAX) return fail(ENAMETOOLONG);
  FILE *const file = fopen(path, "r");
  if (!file) return -1;
  const int found = fscanf(file, "%" SCNx64, value);
  fclose(file);
  return found == 1 ? 0 : fail(EINVAL);
}

/* UIO gives map N at the Nth page of the device. A map starts with a page, and what it is for lies `offset` within. */
static int map(warpmesh_uio_map_t *mapped, int file, const char *sysfs, unsigned number) {
  uint64_t address, size, offset;
  if (read_attribute(sysfs, number, "addr", &address) || read_attribute(sysfs, number, "size", &size) ||
      read_attribute(sysfs, number, "offset", &offset)) {
    return -1;
  }
  if (offset >= size || offset >= page_bytes() || (size_t)size != size) return fail(EINVAL);
  const off_t place = (off_t)(number * page_bytes());
  char *const start = mmap(NULL, (size_t)size, PROT_READ | PROT_WRITE, MAP_SHARED, file, place);
  if (start == MAP_FAILED) return -1;
  *mapped = (warpmesh_uio_map_t){start + offset, address - address % page_bytes() + offset, (size_t)(size - offset)};
  return 0;
}

static void unmap(const warpmesh_uio_map_t *mapped) {
  const size_t offset = (uintptr_t)mapped->data % page_bytes();
  if (mapped->data) munmap((char *)mapped->data - offset, mapped->bytes + offset);
}

int warpmesh_uio_open(warpmesh_uio_t *uio, const char *device, const char *sysfs) {
  *uio = (warpmesh_uio_t){.timeout_ms = DEFAULT_TIMEOUT_MS, .waiting_since_ms = NOT_WAITING};
  uio->file = open(device, O_RDWR | O_SYNC | O_CLOEXEC);
  if (uio->file < 0) return -1;
  if (!map(&uio->registers, uio->file, sysfs, 0) && !map(&uio->memory, uio->file, sysfs, 1)) return 0;
  const int cause = errno;
  warpmesh_uio_close(uio);
  return fail(cause);
}

void warpmesh_uio_close(warpmesh_uio_t *uio) {
  unmap(&uio->registers);
  unmap(&uio->memory);
  if (uio->file >= 0) close(uio->file);
  *uio = (warpmesh_uio_t){.file = -1};
}

/* The barriers keep the process's accesses to the matrices on their own side of a register's. */

static uint32_t read_register(void *context, uint32_t offset) {
  const warpmesh_uio_t *const uio = context;
  const uint32_t value = ((volatile uint32_t *)uio->registers.data)[offset / 4];
  __sync_synchronize();
  return value;
}

static void write_register(void *context, uint32_t offset, uint32_t value) {
  warpmesh_uio_t *const uio = context;
  __sync_synchronize();
  ((volatile uint32_t *)uio->registers.data)[offset / 4] = value;
  /* The driver writes only when it has got further. */
  uio->waiting_since_ms = NOT_WAITING;
}

static int64_t now_ms(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

/* What is left of the timeout, or -1 if there is none. */
static int patience_ms(warpmesh_uio_t *uio) {
  if (uio->timeout_ms < 0) return -1;
  if (uio->waiting_since_ms == NOT_WAITING) uio->waiting_since_ms = now_ms();
  const int64_t left = uio->waiting_since_ms + uio->timeout_ms - now_ms();
  return left > 0 ? (int)left : 0;
}

/* The kernel masks the interrupt each time that it comes. Writing 1 unmasks it, and a read takes its count. */
static bool sleep_until_irq(warpmesh_uio_t *uio) {
  uint32_t word = 1;
  if (write(uio->file, &word, sizeof word) != sizeof word) return false;
  struct pollfd device = {.fd = uio->file, .events = POLLIN};
  int ready;
  do ready = poll(&device, 1, patience_ms(uio));
  while (ready < 0 && errno == EINTR);
  return ready > 0 && read(uio->file, &word, sizeof word) == sizeof word;
}

static bool wait_for_unit(void *context, bool irq_follows) {
  warpmesh_uio_t *const uio = context;
  if (irq_follows) return sleep_until_irq(uio);
  sched_yield();
  if (patience_ms(uio)) return true;
  uio->waiting_since_ms = NOT_WAITING;
  return false;
}

warpmesh_bus_t warpmesh_uio_bus(warpmesh_uio_t *uio) {
  return (warpmesh_bus_t){read_register, write_register, wait_for_unit, uio};
}

/* The UIO back end, on an ordinary file for the device and a pair of sockets for its interrupt. */
#define _POSIX_C_SOURCE 200809L
#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "warpmesh_registers.h"
#include "warpmesh_uio.h"

/* Where the test's maps/map0/offset puts the registers. */
enum { REGISTERS_AT = 0x100 };

static int device;

static void poke(uint32_t offset, uint32_t value) { assert(pwrite(device, &value, 4, REGISTERS_AT + offset) == 4); }

static uint32_t peek(long at) {
  uint32_t value;
  assert(pread(device, &value, 4, at) == 4);
  return value;
}

int main(void) {
  const long page = sysconf(_SC_PAGESIZE);
  device = open("device", O_RDWR | O_CREAT, 0600);
  assert(device >= 0 && !ftruncate(device, page + 0x2000));

  warpmesh_uio_t uio;
  assert(warpmesh_uio_open(&uio, "missing", "sysfs") == -1 && errno == ENOENT);
  assert(warpmesh_uio_open(&uio, "device", "missing") == -1 && errno == ENOENT);
  assert(warpmesh_uio_open(&uio, "device", "garbled") == -1 && errno == EINVAL);
  assert(!warpmesh_uio_open(&uio, "device", "sysfs"));
  assert(uio.registers.address == 0x43C00100 && uio.memory.address == 0x81E000000 && uio.memory.bytes == 0x2000);
  ((uint32_t *)uio.memory.data)[1] = 77;
  assert(peek(page + 4) == 77);

  warpmesh_t unit;
  const warpmesh_bus_t bus = warpmesh_uio_bus(&uio);
  poke(WARPMESH_REGISTER_IDENTITY, WARPMESH_PUT(IDENTITY_DIM_LOG, 3));
  assert(warpmesh_open(&unit, bus) == WARPMESH_NO_UNIT);
  poke(WARPMESH_REGISTER_MAGIC, WARPMESH_MAGIC);
  poke(WARPMESH_REGISTER_VERSION, WARPMESH_PUT(VERSION_MAJOR, WARPMESH_MAJOR + 1));
  assert(warpmesh_open(&unit, bus) == WARPMESH_WRONG_VERSION);
  poke(WARPMESH_REGISTER_VERSION, WARPMESH_PUT(VERSION_MAJOR, WARPMESH_MAJOR) | WARPMESH_PUT(VERSION_MINOR, 9));
  assert(warpmesh_open(&unit, bus) == WARPMESH_OK && unit.dim == 8);

  uio.timeout_ms = 1;
  assert(warpmesh_command(&unit, WARPMESH_COMMAND_FLUSH, 5, 6) == WARPMESH_ABANDONED);
  assert(peek(REGISTERS_AT + WARPMESH_REGISTER_RS1_LOW) == 0);
  poke(WARPMESH_REGISTER_FREE, 1);
  assert(warpmesh_command(&unit, WARPMESH_COMMAND_FLUSH, 5, 6) == WARPMESH_OK);
  assert(peek(REGISTERS_AT + WARPMESH_REGISTER_RS1_LOW) == 5);

  /* One interrupt comes while the unit stays busy, so the driver unmasks twice and then gives up. */
  int ends[2];
  uint32_t count = 1, unmasked[3];
  assert(!socketpair(AF_UNIX, SOCK_STREAM, 0, ends) && dup2(ends[0], uio.file) == uio.file);
  assert(write(ends[1], &count, sizeof count) == sizeof count);
  poke(WARPMESH_REGISTER_BUSY, 1);
  assert(warpmesh_wait(&unit) == WARPMESH_GAVE_UP);
  assert(read(ends[1], unmasked, sizeof unmasked) == 8 && unmasked[0] == 1 && unmasked[1] == 1);
  warpmesh_uio_close(&uio);
  return 0;
}

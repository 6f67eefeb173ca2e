/* The driver's way to a unit from a Linux process, through the kernel's UIO.
 *
 * NOT RUN ON REAL HARDWARE: it has been tested only on ordinary files that stand in for the kernel's.
 *
 *   warpmesh_uio_t uio;
 *   warpmesh_t unit;
 *   if (warpmesh_uio_open(&uio, "/dev/uio0", "/sys/class/uio/uio0")) return perror("uio0"), 1;
 *   int status = warpmesh_open(&unit, warpmesh_uio_bus(&uio));
 *
 * The device has the registers as map 0 and memory for the matrices as map 1, as in warpmesh.dtsi. The kernel maps both
 * uncached, so no cache hooks are needed; on Arm, the processor's accesses to them must be aligned. */
#ifndef WARPMESH_UIO_H
#define WARPMESH_UIO_H

#include <stddef.h>

#include "warpmesh.h"

#ifdef __cplusplus
extern "C" {
#endif

/* One of the device's maps. */
typedef struct {
  void *data;       /* where the process finds it */
  uint64_t address; /* where the unit does. The driver takes the low 32 bits; the others are `axi_address_high` */
  size_t bytes;
} warpmesh_uio_map_t;

typedef struct {
  warpmesh_uio_map_t registers, memory;
  int timeout_ms; /* a wait is given up after this long, or never if it is negative; at first 10 seconds */
  int file;
  int64_t waiting_since_ms; /* negative unless the driver is polling */
} warpmesh_uio_t;

/* Opens the `device` node and maps it as its folder in `sysfs` describes. Returns 0, or else -1 with errno set. */
int warpmesh_uio_open(warpmesh_uio_t *uio, const char *device, const char *sysfs);

/* A bus for warpmesh_open, which sleeps on the interrupt. `uio` must outlive it. */
warpmesh_bus_t warpmesh_uio_bus(warpmesh_uio_t *uio);

/* Unmaps and closes the device. The unit goes on with any work that it has. */
void warpmesh_uio_close(warpmesh_uio_t *uio);

#ifdef __cplusplus
}
#endif

#endif

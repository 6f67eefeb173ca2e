/* A host processor's driver for the warpmesh matrix unit, through the registers at `s_axil_*`.
 *
 * It is C99, needs no C library and no allocation, and reads each unit's configuration from the unit, so one copy
 * serves any number of them. Calls on one unit must not overlap, except for warpmesh_mask_irq.
 *
 *   warpmesh_t unit;
 *   int status = warpmesh_open(&unit, warpmesh_mapped_bus((void *)0x43C00000));
 *   if (!status) status = warpmesh_gemm(&unit, &(warpmesh_gemm_t){.m = 100, .n = 60, .k = 75, .a = a, .b = b, .c = c});
 *   if (status) puts(warpmesh_message(status));
 *
 * Matrices are named by the addresses at which `m_axi_*` finds them. If a cache lies between the processor and that
 * memory, set the unit's `cache` hooks. They have not run on real hardware. */
#ifndef WARPMESH_DRIVER_H
#define WARPMESH_DRIVER_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A status is one of these, or else a cause from the ERROR register, which is positive. */
enum {
  WARPMESH_OK = 0,
  WARPMESH_NO_UNIT = -1,
  WARPMESH_BAD_MATRIX = -2,
  WARPMESH_BAD_OPTIONS = -3,
  WARPMESH_GAVE_UP = -4,   /* the unit has all of the work, and will finish it */
  WARPMESH_ABANDONED = -5, /* not all of the work was issued, so its result will never be complete */
  WARPMESH_WRONG_VERSION = -6
};

/* The way to one unit. Each function is given `context`. */
typedef struct {
  uint32_t (*read)(void *context, uint32_t offset);
  void (*write)(void *context, uint32_t offset, uint32_t value);
  /* Optional: without it the driver polls, and never raises `irq`. It is called each time the unit is found busy or
   * full, and may return at any time. If `irq_follows`, it may sleep until `irq` is high. Returning false gives up. */
  bool (*wait)(void *context, bool irq_follows);
  void *context;
} warpmesh_bus_t;

/* Maintenance of the processor's caches. Each hook is optional, is given `context`, and returns once it has taken
 * effect. A range runs from a matrix's first byte to its last, as `m_axi_*` sees them, and need not be aligned. While a
 * product runs, the processor must not write to a cache line that C's range touches. */
typedef struct {
  void (*clean)(void *context, uint32_t address, uint32_t bytes);      /* writes back; for every matrix, before */
  void (*invalidate)(void *context, uint32_t address, uint32_t bytes); /* discards; for C, after */
  void *context;
} warpmesh_cache_t;

/* A unit. warpmesh_open fills it in. */
typedef struct {
  warpmesh_bus_t bus;
  uint32_t identity;      /* the IDENTITY register; warpmesh_registers.h has its fields */
  uint32_t dim;           /* the side of the array */
  uint32_t element;       /* WARPMESH_ELEMENT_FP32, and so on */
  uint32_t element_bytes; /* a sum has 4: it is an int32_t for int8, and otherwise a float */
  warpmesh_cache_t cache; /* no hooks, until you set them */
} warpmesh_t;

/* A matrix product, C = A B + D. Leave at 0 what you do not need.
 *
 * Matrices are stored row by row, at any alignment, but not at address 0. C must not overlap the others. */
typedef struct {
  uint32_t m, n, k; /* A is m x k, B is k x n, and C and D are m x n */
  uint32_t a, b, c; /* A and B hold elements */
  uint32_t d;       /* D holds sums, and is optional */
  uint32_t a_stride, b_stride, c_stride, d_stride; /* values from one stored row to the next; 0 if there is no gap */
  float scale;                   /* multiplies C, after any ReLU; 0 stands for 1 */
  bool relu;                     /* negative values of C become 0 */
  bool full_c;                   /* C holds sums rather than elements; it then takes no `scale` and no `relu` */
  bool d_is_one_row;             /* that row is added to every row */
  bool transpose_a, transpose_b; /* A is stored as k x m, or B as n x k, but not both */
} warpmesh_gemm_t;

/* A bus for registers that are mapped, uncached, at `base`. It polls. */
warpmesh_bus_t warpmesh_mapped_bus(void *base);

/* Checks the unit's magic number and version, masks its interrupt and clears any old error. */
int warpmesh_open(warpmesh_t *unit, warpmesh_bus_t bus);

/* Computes a product of any size: warpmesh_gemm_start, then warpmesh_gemm_finish. */
int warpmesh_gemm(const warpmesh_t *unit, const warpmesh_gemm_t *gemm);

/* Issues a product tile by tile, and returns once the last is queued. A product that is refused changes nothing.
 * Leave its matrices alone, and start no other product, until warpmesh_wait has returned. That holds after
 * WARPMESH_ABANDONED too, since the tiles that were issued still run. */
int warpmesh_gemm_start(const warpmesh_t *unit, const warpmesh_gemm_t *gemm);

/* warpmesh_wait, for the product that was started. Unless that gives up, it then invalidates C in the caches. */
int warpmesh_gemm_finish(const warpmesh_t *unit, const warpmesh_gemm_t *gemm);

/* Waits until the unit is idle, then returns and clears its first error. After WARPMESH_GAVE_UP the unit is still at
 * work: wait again, or reset it. */
int warpmesh_wait(const warpmesh_t *unit);

/* Waits until no more than this many of the loops that were issued are `unfinished`. They finish in order. */
int warpmesh_wait_for_loops(const warpmesh_t *unit, uint32_t unfinished);

/* After a status that says that main memory answered with an error: the address of that burst. */
uint32_t warpmesh_failed_address(const warpmesh_t *unit);

/* Drops all of the unit's work, settings and errors. Bursts that have begun must end first, as AXI demands, so after
 * WARPMESH_GAVE_UP the unit may still write to memory, and takes no work. It completes the reset by itself when the
 * memory answers; call this again to wait for that. */
int warpmesh_reset(const warpmesh_t *unit);

/* Lowers `irq`, which is a level. Call it from the interrupt handler. */
void warpmesh_mask_irq(const warpmesh_t *unit);

/* Issues any one command, once the unit has a place for it, so the bus never stalls. WARPMESH_ABANDONED if the wait for
 * that is given up. */
int warpmesh_command(const warpmesh_t *unit, uint32_t number, uint64_t rs1, uint64_t rs2);

/* What a status means. */
const char *warpmesh_message(int status);

#ifdef __cplusplus
}
#endif

#endif

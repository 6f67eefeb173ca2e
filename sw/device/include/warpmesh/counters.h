/* Gemmini's performance counters, on a unit that has them. A counter is read without waiting for earlier commands. */
#ifndef WARPMESH_COUNTERS_H
#define WARPMESH_COUNTERS_H

#include <stddef.h>
#include <warpmesh/commands.h>

#define DISABLE 0

/* Events: cycles in which exactly these engines are busy, and then cycles in which one is, whatever the others do. */
#define MAIN_LD_CYCLES 1
#define MAIN_ST_CYCLES 2
#define MAIN_EX_CYCLES 3
#define MAIN_LD_ST_CYCLES 4
#define MAIN_LD_EX_CYCLES 5
#define MAIN_ST_EX_CYCLES 6
#define MAIN_LD_ST_EX_CYCLES 7
#define LOAD_ACTIVE_CYCLE 9
#define STORE_ACTIVE_CYCLE 12
#define EXE_ACTIVE_CYCLE 24

/* Events that never happen, so that 0 is their true count. The unit has no TLB, im2col unit or preload unroller, takes
 * no operand from the accumulator, and never flushes its array. */
#define DMA_TLB_MISS_CYCLE 15
#define DMA_TLB_HIT_REQ 16
#define DMA_TLB_TOTAL_REQ 17
#define RDMA_TLB_WAIT_CYCLES 19
#define WDMA_TLB_WAIT_CYCLES 22
#define EXE_FLUSH_CYCLE 25
#define ACC_A_WAIT_CYCLE 32
#define ACC_B_WAIT_CYCLE 33
#define ACC_D_WAIT_CYCLE 34
#define IM2COL_MEM_CYCLES 38
#define IM2COL_ACTIVE_CYCLES 39
#define IM2COL_TRANSPOSER_WAIT_CYCLE 40
#define TRANSPOSE_PRELOAD_UNROLLER_ACTIVE_CYCLES 44

/* Events that the unit does not measure. They read 0 too, and counter_read says so on the console. */
#define LOAD_DMA_WAIT_CYCLE 8
#define LOAD_SCRATCHPAD_WAIT_CYCLE 10
#define STORE_DMA_WAIT_CYCLE 11
#define STORE_POOLING_CYCLE 13
#define STORE_SCRATCHPAD_WAIT_CYCLE 14
#define RDMA_ACTIVE_CYCLE 18
#define RDMA_TL_WAIT_CYCLES 20
#define WDMA_ACTIVE_CYCLE 21
#define WDMA_TL_WAIT_CYCLES 23
#define EXE_CONTROL_Q_BLOCK_CYCLE 26
#define EXE_PRELOAD_HAZ_CYCLE 27
#define EXE_OVERLAP_HAZ_CYCLE 28
#define SCRATCHPAD_A_WAIT_CYCLE 29
#define SCRATCHPAD_B_WAIT_CYCLE 30
#define SCRATCHPAD_D_WAIT_CYCLE 31
#define A_GARBAGE_CYCLES 35
#define B_GARBAGE_CYCLES 36
#define D_GARBAGE_CYCLES 37
#define RESERVATION_STATION_FULL_CYCLES 41
#define RESERVATION_STATION_ACTIVE_CYCLES 42
#define LOOP_MATMUL_ACTIVE_CYCLES 43
#define WM_EVENT(event) (UINT64_C(1) << (event))
#define WM_UNMEASURED_EVENTS                                                                                   \
  (WM_EVENT(LOAD_DMA_WAIT_CYCLE) | WM_EVENT(LOAD_SCRATCHPAD_WAIT_CYCLE) | WM_EVENT(STORE_DMA_WAIT_CYCLE) |     \
   WM_EVENT(STORE_POOLING_CYCLE) | WM_EVENT(STORE_SCRATCHPAD_WAIT_CYCLE) | WM_EVENT(RDMA_ACTIVE_CYCLE) |       \
   WM_EVENT(RDMA_TL_WAIT_CYCLES) | WM_EVENT(WDMA_ACTIVE_CYCLE) | WM_EVENT(WDMA_TL_WAIT_CYCLES) |               \
   WM_EVENT(EXE_CONTROL_Q_BLOCK_CYCLE) | WM_EVENT(EXE_PRELOAD_HAZ_CYCLE) | WM_EVENT(EXE_OVERLAP_HAZ_CYCLE) |   \
   WM_EVENT(SCRATCHPAD_A_WAIT_CYCLE) | WM_EVENT(SCRATCHPAD_B_WAIT_CYCLE) | WM_EVENT(SCRATCHPAD_D_WAIT_CYCLE) | \
   WM_EVENT(A_GARBAGE_CYCLES) | WM_EVENT(B_GARBAGE_CYCLES) | WM_EVENT(D_GARBAGE_CYCLES) |                      \
   WM_EVENT(RESERVATION_STATION_FULL_CYCLES) | WM_EVENT(RESERVATION_STATION_ACTIVE_CYCLES) |                   \
   WM_EVENT(LOOP_MATMUL_ACTIVE_CYCLES))

/* Events above this number are levels: queued commands, bytes moved, and total latencies. */
#define INCREMENTAL_COUNTERS 44
#define RESERVATION_STATION_LD_COUNT (INCREMENTAL_COUNTERS + 1)
#define RESERVATION_STATION_ST_COUNT (INCREMENTAL_COUNTERS + 2)
#define RESERVATION_STATION_EX_COUNT (INCREMENTAL_COUNTERS + 3)
#define RDMA_BYTES_REC (INCREMENTAL_COUNTERS + 4)
#define WDMA_BYTES_SENT (INCREMENTAL_COUNTERS + 5)
#define RDMA_TOTAL_LATENCY (INCREMENTAL_COUNTERS + 6)
#define WDMA_TOTAL_LATENCY (INCREMENTAL_COUNTERS + 7)

/* A bit for each counter that is bound to such an event and has not been read since. All files share it. */
__attribute__((weak)) uint8_t wm_unmeasured_counters;

#if __riscv_xlen == 64

/* Issues a COUNTER command, and puts its result in rd. */
#define gemmini_counter_access(rd, word)                     \
  {                                                          \
    __asm__ volatile(".insn r CUSTOM_3, 7, %1, %0, %2, x0"   \
                     : "=r"(rd)                              \
                     : "i"(k_COUNTER), "r"((uint64_t)(word)) \
                     : "memory");                            \
  }

static inline uint32_t counter_read(size_t index) {
  uint32_t value;
  gemmini_counter_access(value, WM_PUT(COUNTER_INDEX, index));
  if (wm_unmeasured_counters >> index & 1) {
    wm_unmeasured_counters ^= (uint8_t)(1 << index);
    fputs("counter_read: this unit does not measure the counter's event, so its 0 is not a count\n", stderr);
  }
  return value;
}

#else

uint32_t counter_read(size_t index)
    __attribute__((error("no register returns a command's result, so only the RV64 hart can read a counter")));
#define gemmini_counter_access(rd, word) \
  { (rd) = counter_read(word); }

#endif

/* Binds one of the 8 counters to an event, and clears it. */
static inline void counter_configure(size_t index, size_t event) {
  if (event > WDMA_TOTAL_LATENCY) wm_refuse("counter_configure: no event has this number");
  const int level = event > INCREMENTAL_COUNTERS;
  const uint64_t what = WM_COUNTER_LEVEL(level) | WM_COUNTER_EVENT(level ? event - INCREMENTAL_COUNTERS : event);
  WM_COMMAND(COUNTER, WM_COUNTER_BIND(1) | WM_PUT(COUNTER_INDEX, index) | what, 0)
  const unsigned is_unmeasured = WM_UNMEASURED_EVENTS >> event & 1;
  wm_unmeasured_counters = (uint8_t)((wm_unmeasured_counters & ~(1u << index)) | is_unmeasured << index);
}

/* Clears all counters and the snapshot. */
static inline void counter_reset(void) { WM_COMMAND(COUNTER, WM_COUNTER_RESET(1), 0) }

/* From now until counter_snapshot_reset, reads give the values of this moment. */
static inline void counter_snapshot_take(void) { WM_COMMAND(COUNTER, WM_COUNTER_TAKE_SNAPSHOT(1), 0) }

static inline void counter_snapshot_reset(void) { WM_COMMAND(COUNTER, WM_COUNTER_LEAVE_SNAPSHOT(1), 0) }

#endif

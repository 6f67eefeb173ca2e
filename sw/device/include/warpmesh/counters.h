/* Gemmini's performance counters, on a unit that has them. A counter is read without waiting for earlier commands. */
#ifndef WARPMESH_COUNTERS_H
#define WARPMESH_COUNTERS_H

#include <stddef.h>
#include <warpmesh/commands.h>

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

/* Events above this number are levels: queued commands, bytes moved, and total latencies. */
#define INCREMENTAL_COUNTERS 44
#define RESERVATION_STATION_LD_COUNT (INCREMENTAL_COUNTERS + 1)
#define RESERVATION_STATION_ST_COUNT (INCREMENTAL_COUNTERS + 2)
#define RESERVATION_STATION_EX_COUNT (INCREMENTAL_COUNTERS + 3)
#define RDMA_BYTES_REC (INCREMENTAL_COUNTERS + 4)
#define WDMA_BYTES_SENT (INCREMENTAL_COUNTERS + 5)
#define RDMA_TOTAL_LATENCY (INCREMENTAL_COUNTERS + 6)
#define WDMA_TOTAL_LATENCY (INCREMENTAL_COUNTERS + 7)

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
  gemmini_counter_access(value, WM_COUNTER_INDEX(index));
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
  const int level = event > INCREMENTAL_COUNTERS;
  const uint64_t what = WM_COUNTER_LEVEL(level) | WM_COUNTER_EVENT(level ? event - INCREMENTAL_COUNTERS : event);
  WM_COMMAND(COUNTER, WM_COUNTER_BIND(1) | WM_COUNTER_INDEX(index) | what, 0)
}

/* Clears all counters and the snapshot. */
static inline void counter_reset(void) { WM_COMMAND(COUNTER, WM_COUNTER_RESET(1), 0) }

/* From now until counter_snapshot_reset, reads give the values of this moment. */
static inline void counter_snapshot_take(void) { WM_COMMAND(COUNTER, WM_COUNTER_TAKE_SNAPSHOT(1), 0) }

static inline void counter_snapshot_reset(void) { WM_COMMAND(COUNTER, WM_COUNTER_LEAVE_SNAPSHOT(1), 0) }

#endif

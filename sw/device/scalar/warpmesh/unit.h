/* How commands reach the matrix unit from a scalar processor: through the driver, in scalar.c. */
#ifndef WARPMESH_UNIT_H
#define WARPMESH_UNIT_H

#include <warpmesh/scalar.h>

/* The address at which the unit finds what a pointer points to. Null stays 0. */
static inline uint32_t wm_address(const void *pointer) {
  return pointer ? (uint32_t)((uintptr_t)pointer - wm_processor.offset) : 0;
}
#define WM_ADDRESS(pointer) wm_address(pointer)

/* What it takes to issue a loop much like the last. */
#define WM_LOOP_CYCLES 512

/* Issues a command. The second form is for one that ignores its operands' high halves. */
void wm_issue(uint32_t number, uint64_t rs1, uint64_t rs2);
#define ROCC_INSTRUCTION_RS1_RS2(x, rs1, rs2, funct) \
  { wm_issue(funct, (uint64_t)(rs1), (uint64_t)(rs2)); }
#define WM_ISSUE_WORDS(number, rs1, rs2) \
  { wm_issue(number, (uint32_t)(rs1), (uint32_t)(rs2)); }

/* Sets a word of the operands, or issues a command with them, as a write to that register would. */
void wm_set_register(uint32_t offset, uint32_t value);

/* Lets later commands see the processor's stores. The first command after wm_wait does so by itself. */
void wm_release(void);

/* Lets the processor see these bytes, which the unit has stored. */
void wm_acquire(const void *first, size_t bytes);

/* Waits until every earlier command has finished and its writes are visible. */
void wm_wait(void);

/* Waits until no more than the last `unfinished` LOOP_WS commands are still at work. */
void wm_wait_for_loops(uint32_t unfinished);

#endif

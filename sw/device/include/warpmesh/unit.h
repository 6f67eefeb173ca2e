/* How commands reach the matrix unit: through its registers on the RV32 cluster, and as RoCC instructions on the RV64
 * hart. Everything else is written on top of ROCC_INSTRUCTION_RS1_RS2 and wm_wait, and so works on both.
 *
 * One thread at a time may issue commands. Any number may wait. */
#ifndef WARPMESH_UNIT_H
#define WARPMESH_UNIT_H

#include <stdint.h>
#include <warpmesh/isa.h>

/* Completes this thread's loads and stores, so that a later command sees them. */
static inline void wm_release(void) { __asm__ volatile("fence" : : : "memory"); }

/* The address at which the unit finds what a pointer points to. */
#define WM_ADDRESS(pointer) ((uintptr_t)(pointer))

/* What it takes to issue a loop much like the last. A thread of the cluster takes several cycles an instruction. */
#define WM_LOOP_CYCLES (__riscv_xlen == 32 ? 128 : 32)

#if __riscv_xlen == 64

/* A braced block, since programs leave out the semicolon. `funct` must be a constant. */
#define ROCC_INSTRUCTION_RS1_RS2(x, rs1, rs2, funct)                          \
  {                                                                           \
    __asm__ volatile(".insn r CUSTOM_3, 3, %0, x0, %1, %2"                    \
                     :                                                        \
                     : "i"(funct), "r"((uint64_t)(rs1)), "r"((uint64_t)(rs2)) \
                     : "memory");                                             \
  }

#define WM_ISSUE_WORDS(number, rs1, rs2) ROCC_INSTRUCTION_RS1_RS2(XCUSTOM_ACC, rs1, rs2, number)

/* Waits until every earlier command has finished and its writes are visible. */
static inline void wm_wait(void) { __asm__ volatile("fence" : : : "memory"); }

#else

static inline volatile uint32_t *wm_register(uintptr_t unit, uint32_t offset) {
  return (volatile uint32_t *)(unit + offset);
}

/* Issues a command that ignores its operands' high halves, to the unit whose registers are at this address. Stalls
 * while its queue is full. */
static inline void wm_issue_words(uintptr_t unit, uint32_t number, uint32_t rs1, uint32_t rs2) {
  *wm_register(unit, WM_REGISTER_RS1_LOW) = rs1;
  *wm_register(unit, WM_REGISTER_RS2_LOW) = rs2;
  __asm__ volatile("" : : : "memory");
  *wm_register(unit, WM_REGISTER_INST) = (uint32_t)WM_INSTRUCTION_OPCODE(number);
  __asm__ volatile("" : : : "memory"); /* a read that should have waited stays where --check can see it */
}

/* The same for any command. */
static inline void wm_issue(uintptr_t unit, uint32_t number, uint64_t rs1, uint64_t rs2) {
  *wm_register(unit, WM_REGISTER_RS1_HIGH) = (uint32_t)(rs1 >> 32);
  *wm_register(unit, WM_REGISTER_RS2_HIGH) = (uint32_t)(rs2 >> 32);
  wm_issue_words(unit, number, (uint32_t)rs1, (uint32_t)rs2);
}

#define WM_ISSUE_WORDS(number, rs1, rs2) \
  { wm_issue_words(WM_REGISTERS_BASE, number, rs1, rs2); }

/* Polls one of that unit's registers until it is no more than the limit. */
static inline void wm_poll(uintptr_t unit, uint32_t offset, uint32_t limit) {
  while (*wm_register(unit, offset) > limit) {
  }
  __asm__ volatile("" : : : "memory");
}

/* A braced block, since programs leave out the semicolon. */
#define ROCC_INSTRUCTION_RS1_RS2(x, rs1, rs2, funct) \
  { wm_issue(WM_REGISTERS_BASE, funct, (uint64_t)(rs1), (uint64_t)(rs2)); }

/* Waits until every earlier command has finished and its writes are visible. */
static inline void wm_wait(void) { wm_poll(WM_REGISTERS_BASE, WM_REGISTER_BUSY, 0); }

/* Waits until no more than the last `unfinished` LOOP_WS commands are still at work. */
static inline void wm_wait_for_loops(uint32_t unfinished) {
  wm_poll(WM_REGISTERS_BASE, WM_REGISTER_OCCUPANCY, unfinished);
}

#endif
#endif

/* Where every work-item starts. Its registers hold whatever the last one left.
 *
 * Kernels ask for their local ids in their inner loops, and dividing is slow. So the ids are worked out here and kept
 * in gp, a byte for each dimension, and tp has the local sizes less one in the same way. Nothing else uses them. */
#include "abi.h"

/* Takes one dimension's id off t1, which counts work-items. */
.macro dimension size, shift
  lw t2, \size(t0)
  li t3, 0
  bltu t1, t2, 1f
  divu t3, t1, t2
  mul t4, t3, t2
  sub t1, t1, t4
1:
  slli t1, t1, \shift
  or gp, gp, t1
  addi t2, t2, -1
  slli t2, t2, \shift
  or tp, tp, t2
  mv t1, t3
.endm

  .section .text.init, "ax"
  .globl _start
  .type _start, @function
_start:
  csrr t0, WM_THREAD_ID
  csrr t1, WM_STACK_DISTANCE
  mul t1, t0, t1
  csrr sp, CSR_PDS
  sub sp, sp, t1

  csrr t1, CSR_TID
  add t1, t1, t0
  csrr t0, CSR_KNL
  li gp, 0
  li tp, 0
  dimension KNL_LC_SIZE_X, 0
  dimension KNL_LC_SIZE_Y, 8
  dimension KNL_LC_SIZE_Z, 16

  lw a0, KNL_ARG_BASE(t0)
  lw t1, KNL_ENTRY(t0)
  jalr t1
  .insn r RISCV_CUSTOM0, WM_OP_TMC, x0, x0, x0
  .size _start, . - _start

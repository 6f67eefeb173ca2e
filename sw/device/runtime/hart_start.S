/* Start-up on the RV64 hart, in machine mode. */
#include "hart_stack.h"

#define MSTATUS_FS_INITIAL (1 << 13)
#define MSTATUS_XS_INITIAL (1 << 15)

.option norelax /* or the linker would address through gp before it is set */

.macro set_up_thread
  la gp, __global_pointer$
  la tp, __tls_blocks
  la sp, __stack_top
.endm

/* Weak, so that a program may bring its own. */
.section .text.init, "ax"
.weak _start
.type _start, @function
_start:
  la t0, trap
  csrw mtvec, t0
  li t0, MSTATUS_FS_INITIAL | MSTATUS_XS_INITIAL
  csrs mstatus, t0
  set_up_thread
  mv a0, tp
  la a1, __tdata_start
  la a2, __tdata_end
  sub a2, a2, a1
  call memcpy
  call wm_enter
.size _start, . - _start

.balign 4
.type trap, @function
trap:
  set_up_thread
  csrr a0, mcause
  csrr a1, mepc
  csrr a2, mtval
  call wm_trap
.size trap, . - trap

.global __stack_limit, __stack_top /* the simulator checks the stack pointer against these */
.section .stack, "aw", @nobits
.balign 16
__stack_limit:
  .space STACK_BYTES
__stack_top:

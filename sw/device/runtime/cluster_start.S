/* Start-up and spawning on the cluster: everything that enables lanes.
 *
 * A lane that `vx_tmc` or `vx_wspawn` starts has none of the starter's registers, and those it has may be left over
 * from a task that stopped half-way. So each stretch of code after one builds all it needs from CSRs and memory. */
#include <vx_intrinsics.h>
#include <warpmesh/isa.h>

.option norelax /* or the linker would address through gp before it is set */

/* Points gp, tp and sp at this thread's own. Changes t0 and t1. */
.macro set_up_thread
  la gp, __global_pointer$
  csrr t0, VX_CSR_MHARTID
  lui t1, %hi(__tls_stride)
  addi t1, t1, %lo(__tls_stride)
  mul t1, t1, t0
  la tp, __tls_blocks
  add tp, tp, t1
  li t1, WM_STACK_STRIDE
  mul t1, t1, t0
  li sp, WM_STACK_TOP
  sub sp, sp, t1
.endm

/* What a core remembers about its launch. */
#define LAUNCH_THREADS 0
#define LAUNCH_SP 4
#define LAUNCH_FUNCTION 8
#define LAUNCH_ARGUMENT 12
#define LAUNCH_BYTES_LOG2 4

/* Points t0 at this core's record. Changes t1. */
.macro find_launch
  csrr t1, VX_CSR_CORE_ID
  slli t1, t1, LAUNCH_BYTES_LOG2
  la t0, launches
  add t0, t0, t1
.endm

/* Sets up a thread that a launch has started, and points t0 at the record. The caller's stack is in use, so that lane
 * carries on below its frame. Changes t1 and t2. */
.macro enter_launch
  set_up_thread
  find_launch
  csrr t1, VX_CSR_WARP_ID
  csrr t2, VX_CSR_THREAD_ID
  or t1, t1, t2
  bnez t1, 8f
  lw sp, LAUNCH_SP(t0)
8:
.endm

/* Stops the warp, unless it is warp 0. That goes back to lane 0, which this restarts if need be. Changes t0. */
.macro keep_first_thread
  csrr t0, VX_CSR_WARP_ID
  seqz t0, t0
  vx_tmc t0
.endm

/* Applies a load or store to every register that a function must preserve. */
#define FRAME_BYTES 112
.macro preserved integer, float
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11
    \integer s\n, 8 * \n(sp)
    \float fs\n, 8 * \n + 4(sp)
  .endr
  \integer ra, 96(sp)
.endm

/* Waits, in warp 0, until the core's other warps have stopped. Changes t0 and t1. */
.macro wait_for_warps
  li t1, 1
9:
  csrr t0, VX_CSR_WARP_MASK
  bne t0, t1, 9b
.endm

/* Every core starts here on one lane. It wakes each of its threads once, to give it a stack and its thread-local
 * variables, and then goes on alone. Weak, so that a program may bring its own. */
.section .text.init, "ax"
.weak _start
.type _start, @function
_start:
  li t0, WM_WARPS
  la t1, 1f
  vx_wspawn t0, t1
1:
  li t0, -1
  vx_tmc t0
  set_up_thread
  la t0, __tdata_start
  la t1, __tdata_end
  mv t2, tp
  j 3f
2:
  lw t3, 0(t0)
  sw t3, 0(t2)
  addi t0, t0, 4
  addi t2, t2, 4
3:
  bltu t0, t1, 2b
  keep_first_thread
  wait_for_warps
  call wm_enter
.size _start, . - _start

/* void wm_launch(unsigned threads, unsigned warps), from lane 0 of warp 0. */
.section .text.wm_launch, "ax"
.global wm_launch
.type wm_launch, @function
wm_launch:
  addi sp, sp, -FRAME_BYTES
  preserved sw, fsw
  find_launch
  sw a0, LAUNCH_THREADS(t0)
  sw sp, LAUNCH_SP(t0)
  fence
  la t0, 1f
  vx_wspawn a1, t0

1: /* Lane 0 of each warp enables the lanes that have a task. */
  find_launch
  lw t0, LAUNCH_THREADS(t0)
  csrr t1, VX_CSR_WARP_ID
  li t2, WM_LANES
  mul t1, t1, t2
  sub t0, t0, t1
  li t1, -1
  bgeu t0, t2, 2f
  sll t1, t1, t0
  not t1, t1
2:
  vx_tmc t1
  enter_launch
  call wm_run_thread

  /* The caller's task may have stopped it half-way, so it takes its registers from the frame. */
  fence
  keep_first_thread
  set_up_thread
  find_launch
  lw sp, LAUNCH_SP(t0)
  preserved lw, flw
  addi sp, sp, FRAME_BYTES
  wait_for_warps
  ret
.size wm_launch, . - wm_launch

/* void wm_spawn_all(void (*function)(const void *), const void *argument). The function returns, and so preserves the
 * caller's registers. The warps share the caller's cache, so it needs no fence before them. */
.section .text.wm_spawn_all, "ax"
.global wm_spawn_all
.type wm_spawn_all, @function
wm_spawn_all:
  addi sp, sp, -16
  sw ra, 0(sp)
  find_launch
  sw a0, LAUNCH_FUNCTION(t0)
  sw a1, LAUNCH_ARGUMENT(t0)
  sw sp, LAUNCH_SP(t0)
  li t0, WM_WARPS
  la t1, .Lspawned
  vx_wspawn t0, t1
.Lspawned:
  li t0, -1
  vx_tmc t0
  enter_launch
  lw t1, LAUNCH_FUNCTION(t0)
  lw a0, LAUNCH_ARGUMENT(t0)
  jalr t1
  fence
  keep_first_thread
  lw ra, 0(sp)
  addi sp, sp, 16
  wait_for_warps
  ret
.size wm_spawn_all, . - wm_spawn_all

/* void wm_spawn_others(void (*function)(const void *), const void *argument). */
.global wm_spawn_others
.type wm_spawn_others, @function
wm_spawn_others:
  find_launch
  sw a0, LAUNCH_FUNCTION(t0)
  sw a1, LAUNCH_ARGUMENT(t0)
  li t0, WM_WARPS
  la t1, .Lspawned
  vx_wspawn t0, t1
  ret
.size wm_spawn_others, . - wm_spawn_others

.section .bss.launches, "aw", @nobits
.balign 4
launches:
  .space (WM_CLUSTERS * WM_CORES) << LAUNCH_BYTES_LOG2

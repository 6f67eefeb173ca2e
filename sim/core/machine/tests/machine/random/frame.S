/* Runs `body` once for each thread, under QEMU or on the machine. Only QEMU starts with a stack pointer. */

.option norelax

.text
.globl _start
_start:
  bnez sp, under_qemu
#if __riscv_xlen == 32
  li t0, -1
  la t1, 1f
  .insn r 0x0B, 1, 0, x0, t0, t1 /* wspawn */
1:
  li t0, -1
  .insn r 0x0B, 0, 0, x0, t0, x0 /* tmc */
  csrr a0, mhartid
  la a1, scratch
  andi t0, a0, 1
  beqz t0, thread
  li a1, 0xFF000000
  j thread
#else
  li t0, 1 << 13
  csrs mstatus, t0
#endif

next_thread:
  lw a0, threads_done
  la a1, scratch

/* a0 is the thread's number, and a1 the base of scratch memory. */
thread:
  li t0, SCRATCH; mul t0, t0, a0; add s0, a1, t0
  li t0, DATA;    mul t0, t0, a0; la sp, data; add sp, sp, t0
  li t0, LOG;     mul t0, t0, a0; la gp, logs; add gp, gp, t0
  j body

under_qemu:
  li t0, 1
  sw t0, is_qemu, t1
  j next_thread

body_done:
  lw t2, is_qemu
#if __riscv_xlen == 32
  bnez t2, 1f
  .insn r 0x0B, 0, 0, x0, x0, x0 /* tmc */
1:
#endif
  lw t0, threads_done
  addi t0, t0, 1
  sw t0, threads_done, t1
  li t1, THREADS
  bne t0, t1, next_thread
  bnez t2, 1f
  li t0, 1
  sw t0, tohost, t1
1:
  li a0, 1
  la a1, logs
  li a2, THREADS * LOG
  li a7, 64 /* write */
  ecall
  li a0, 0
  li a7, 93 /* exit */
  ecall

.bss
.balign 8
tohost: .space 8
is_qemu: .space 4
threads_done: .space 4
scratch: .space THREADS * SCRATCH
logs: .space THREADS * LOG

.text

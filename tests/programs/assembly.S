// A program in assembly gets the runtime, the C library, the constants and the mnemonics.
// status: 8
#include <vx_intrinsics.h>
#include <warpmesh/isa.h>

.global main
main:
  csrr t0, VX_CSR_CORE_ID
  beqz t0, 1f
  vx_tmc zero
1:
  la a0, greeting
  call puts
  li a0, WM_LANES
  call exit

.section .rodata
greeting:
  .string "hello from assembly"

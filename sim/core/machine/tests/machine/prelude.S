/* What every assembly test starts with. Test programs use no stack, and t5 and t6 belong to these macros. */

.option norelax

.macro custom0 funct7, funct3, rd, rs1, rs2
  .insn r 0x0B, \funct3, \funct7, \rd, \rs1, \rs2
.endm
.macro tmc mask;             custom0 0, 0, x0, \mask, x0;        .endm
.macro wspawn count, pc;     custom0 0, 1, x0, \count, \pc;      .endm
.macro split token, test;    custom0 0, 2, \token, \test, x0;    .endm
.macro join token;           custom0 0, 3, x0, \token, x0;       .endm
.macro bar id, count;        custom0 0, 4, x0, \id, \count;      .endm
.macro pred test, mask;      custom0 0, 5, x0, \test, \mask;     .endm
.macro vote kind, rd, test;  custom0 1, \kind, \rd, \test, x0;   .endm
.macro shfl kind, rd, value, control; custom0 1, \kind, \rd, \value, \control; .endm
.macro cmov rd, test, yes, no; .insn r4 0x2B, 1, 0, \rd, \test, \yes, \no; .endm

#define ALL 0
#define ANY 1
#define UNI 2
#define BALLOT 3
#define UP 4
#define DOWN 5
#define BFLY 6
#define IDX 7

#define LANE 0xCC0
#define WARP 0xCC1
#define CORE 0xCC2
#define WARP_MASK 0xCC3
#define THREAD_MASK 0xCC4
#define CISC 0xACC

#define SHARED 0xFF000000
#define PRINT 0xFF010000
#define UNIT 0xFF013000
#define CONSOLE 0xFF080000
#define EXIT 0xFF081000

/* Enables these lanes, and leaves each one's number in s0. */
.macro lanes mask=-1
  li t6, \mask
  tmc t6
  csrr s0, LANE
.endm

/* Starts this many warps of the core, with one lane each. */
.macro warps count=-1
  li t5, \count
  la t6, .Lwarps\@
  wspawn t5, t6
.Lwarps\@:
.endm

.macro barrier id, count
  li t5, \id
  li t6, \count
  bar t5, t6
.endm

/* Stores a register in the thread's word of `out`. */
.macro put value
  csrr t5, mhartid
  slli t5, t5, 2
  la t6, out
  add t6, t6, t5
  sw \value, (t6)
.endm

/* Issues a command through the unit's registers. */
.macro command number, rs1, rs2
  li t6, UNIT
  li t5, (\rs1) & 0xFFFFFFFF; sw t5, 0x10(t6)
  li t5, (\rs1) >> 32;        sw t5, 0x14(t6)
  li t5, (\rs2) & 0xFFFFFFFF; sw t5, 0x18(t6)
  li t5, (\rs2) >> 32;        sw t5, 0x1C(t6)
  li t5, \number << 25;       sw t5, 0(t6)
.endm

.bss
.balign 64
.globl out, cell
out: .space 16384
cell: .space 256
.size cell, 256

.text
.globl _start
_start:

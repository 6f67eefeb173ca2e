/* Reads what the dispatcher gives a work-item, from C, OpenCL C and assembly. The names are those of Ventus's ABI. */
#include "launch.h"

#ifndef __ASSEMBLER__
#define TEXT(...) #__VA_ARGS__
/* The start of a custom instruction, up to its registers. */
#define INSTRUCTION(...) ".insn r " EXPANDED_TEXT(RISCV_CUSTOM0, __VA_ARGS__) ", "
#define EXPANDED_TEXT(...) TEXT(__VA_ARGS__)

/* These values never change under a work-item, so the compiler may merge the reads, or drop them. */
#define csr(number) ({ unsigned value_; __asm__("csrr %0, %1" : "=r"(value_) : "i"(number)); value_; })

static inline unsigned metadata(unsigned offset) {
  unsigned value;
  __asm__("lw %0, 0(%1)" : "=r"(value) : "r"(csr(CSR_KNL) + offset));
  return value;
}
#endif

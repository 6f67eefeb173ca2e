/* The SIMT cores' own instructions and registers.
 *
 * Every lane has its own program counter, so ordinary control flow needs none of these. Those that synchronise or
 * change the mask are compiler barriers too. Assembly may include this file for its mnemonics. */
#ifndef VX_INTRINSICS_H
#define VX_INTRINSICS_H

#include <VX_config.h>
#include <VX_types.h>
#include <warpmesh/warp_ops.h>

#ifdef __ASSEMBLER__

.macro vx_tmc mask
  .insn r RISCV_CUSTOM0, WM_OP_TMC, x0, \mask, x0
.endm
.macro vx_wspawn warps, entry
  .insn r RISCV_CUSTOM0, WM_OP_WSPAWN, x0, \warps, \entry
.endm
.macro vx_bar id, warps
  .insn r RISCV_CUSTOM0, WM_OP_BARRIER, x0, \id, \warps
.endm

#else

#if __riscv_xlen != 32
#error "the SIMT intrinsics are for the RV32 cluster; the RV64 hart has no warps"
#endif

#include <stddef.h>
#include <stdint.h>

/* Vortex's compiler takes this as a promise that all lanes agree. Nothing here needs one. */
#define __UNIFORM__

#define WM_TEXT_(...) #__VA_ARGS__
#define WM_TEXT(...) WM_TEXT_(__VA_ARGS__)
#define WM_INSN(op, operands) ".insn r " WM_TEXT(RISCV_CUSTOM0, op) ", " operands

/* Lets inline assembly write `vx_tmc` as a mnemonic. */
__asm__(".macro vx_tmc mask\n" WM_INSN(WM_OP_TMC, "x0, \\mask, x0") "\n.endm");

/* The number of a CSR must be a constant. */
#define csr_read(csr)                                                       \
  ({                                                                        \
    size_t wm_read_;                                                        \
    __asm__ volatile("csrr %0, %1" : "=r"(wm_read_) : "i"(csr) : "memory"); \
    wm_read_;                                                               \
  })
#define WM_CSR_EXCHANGE(mnemonic, csr, value)                                                             \
  ({                                                                                                      \
    size_t wm_old_;                                                                                       \
    __asm__ volatile(mnemonic " %0, %1, %2" : "=r"(wm_old_) : "i"(csr), "r"((size_t)(value)) : "memory"); \
    wm_old_;                                                                                              \
  })
#define WM_CSR_CHANGE(mnemonic, csr, value) \
  ({ __asm__ volatile(mnemonic " %0, %1" : : "i"(csr), "r"((size_t)(value)) : "memory"); })
#define csr_swap(csr, value) WM_CSR_EXCHANGE("csrrw", csr, value)
#define csr_read_set(csr, value) WM_CSR_EXCHANGE("csrrs", csr, value)
#define csr_read_clear(csr, value) WM_CSR_EXCHANGE("csrrc", csr, value)
#define csr_write(csr, value) WM_CSR_CHANGE("csrw", csr, value)
#define csr_set(csr, value) WM_CSR_CHANGE("csrs", csr, value)
#define csr_clear(csr, value) WM_CSR_CHANGE("csrc", csr, value)

/* Inlined even without optimisation: a lane that starts inside one has no return address. */
#define WM_INTRINSIC static inline __attribute__((always_inline))

#ifdef __cplusplus
extern "C" {
#endif

typedef void (*vx_wspawn_pfn)(void);

/* Sets the warp's enabled lanes. A mask of 0 stops only the lanes that execute it.
 * A lane that this starts keeps its own registers and stack, so compiled code after it rarely works: use vx_spawn.h. */
WM_INTRINSIC void vx_tmc(unsigned mask) {
  __asm__ volatile(WM_INSN(WM_OP_TMC, "x0, %0, x0") : : "r"(mask) : "memory");
}

WM_INTRINSIC void vx_tmc_zero(void) { __asm__ volatile(WM_INSN(WM_OP_TMC, "x0, x0, x0") : : : "memory"); }

WM_INTRINSIC void vx_tmc_one(void) { vx_tmc(1); }

/* Stops the lanes whose condition has bit 0 clear. If that would be all of them, enables those in the mask instead. */
WM_INTRINSIC void vx_pred(unsigned condition, unsigned mask) {
  __asm__ volatile(WM_INSN(WM_OP_PRED, "x0, %0, %1") : : "r"(condition), "r"(mask) : "memory");
}

/* Starts lane 0 of this core's first warps, except the caller's, at a function that must end in vx_tmc_zero(). */
WM_INTRINSIC void vx_wspawn(unsigned warps, vx_wspawn_pfn entry) {
  __asm__ volatile(WM_INSN(WM_OP_WSPAWN, "x0, %0, %1") : : "r"(warps), "r"(entry) : "memory");
}

/* Marks a branch on bit 0 of the predicate. The token makes both sides meet again at vx_join. */
WM_INTRINSIC unsigned vx_split(unsigned predicate) {
  unsigned token;
  __asm__ volatile(WM_INSN(WM_OP_SPLIT, "%0, %1, x0") : "=r"(token) : "r"(predicate) : "memory");
  return token;
}

WM_INTRINSIC void vx_join(unsigned token) {
  __asm__ volatile(WM_INSN(WM_OP_JOIN, "x0, %0, x0") : : "r"(token) : "memory");
}

/* Waits until this many warps of every core in the cluster have reached a barrier with the same id.
 * It orders no memory: call vx_fence() first. */
WM_INTRINSIC void vx_barrier(unsigned id, unsigned warps_per_core) {
  __asm__ volatile(WM_INSN(WM_OP_BARRIER, "x0, %0, %1") : : "r"(id), "r"(warps_per_core) : "memory");
}

/* Waits for this core's earlier loads and stores. It does not wait for the matrix unit. */
WM_INTRINSIC void vx_fence(void) { __asm__ volatile("fence iorw, iorw" : : : "memory"); }

/* Chooses a value without a branch. */
WM_INTRINSIC unsigned vx_cmov(unsigned condition, unsigned if_true, unsigned if_false) {
  unsigned chosen;
  __asm__ volatile(".insn r4 " WM_TEXT(RISCV_CUSTOM1, WM_OP_CMOV) ", %0, %1, %2, %3"
                   : "=r"(chosen)
                   : "r"(condition), "r"(if_true), "r"(if_false));
  return chosen;
}

WM_INTRINSIC int vx_thread_id(void) { return (int)csr_read(VX_CSR_THREAD_ID); }
WM_INTRINSIC int vx_warp_id(void) { return (int)csr_read(VX_CSR_WARP_ID); }
WM_INTRINSIC int vx_core_id(void) { return (int)csr_read(VX_CSR_CORE_ID); }
WM_INTRINSIC int vx_hart_id(void) { return (int)csr_read(VX_CSR_MHARTID); }
WM_INTRINSIC int vx_thread_mask(void) { return (int)csr_read(VX_CSR_THREAD_MASK); }
WM_INTRINSIC int vx_active_warps(void) { return (int)csr_read(VX_CSR_WARP_MASK); }
WM_INTRINSIC int vx_num_threads(void) { return (int)csr_read(VX_CSR_NUM_THREADS); }
WM_INTRINSIC int vx_num_warps(void) { return (int)csr_read(VX_CSR_NUM_WARPS); }
WM_INTRINSIC int vx_num_cores(void) { return (int)csr_read(VX_CSR_NUM_CORES); }

/* Collectives. A lane waits in one until no lane of its warp can run; all those then waiting in the same operation
 * take part, wherever they called it from. Votes look at bit 0 of the predicate. */
#define WM_VOTE(name, op)                                                                           \
  WM_INTRINSIC int name(int predicate) {                                                            \
    int result;                                                                                     \
    __asm__ volatile(WM_INSN(WM_OP_##op, "%0, %1, x0") : "=r"(result) : "r"(predicate) : "memory"); \
    return result;                                                                                  \
  }
WM_VOTE(vx_vote_all, VOTE_ALL)
WM_VOTE(vx_vote_any, VOTE_ANY)
WM_VOTE(vx_vote_uni, VOTE_UNI)
WM_VOTE(vx_vote_ballot, VOTE_BALLOT)

/* Reads the value of lane (own - b), (own + b), (own ^ b) or b. Lanes that agree in the bits of `segment` form a
 * segment, whose last lane is `clamp`; a lane that would read outside its segment keeps its own value. For a whole
 * warp, pass NUM_THREADS - 1 and 0. */
#define WM_SHUFFLE(name, op)                                                                                  \
  WM_INTRINSIC int name(size_t value, int b, int clamp, int segment) {                                        \
    const int control = (b & 63) | (clamp & 63) << 6 | (segment & 63) << 12;                                  \
    int result;                                                                                               \
    __asm__ volatile(WM_INSN(WM_OP_##op, "%0, %1, %2") : "=r"(result) : "r"(value), "r"(control) : "memory"); \
    return result;                                                                                            \
  }
WM_SHUFFLE(vx_shfl_up, SHFL_UP)
WM_SHUFFLE(vx_shfl_down, SHFL_DOWN)
WM_SHUFFLE(vx_shfl_bfly, SHFL_BFLY)
WM_SHUFFLE(vx_shfl_idx, SHFL_IDX)

#ifdef __cplusplus
}
#endif

#endif /* __ASSEMBLER__ */
#endif

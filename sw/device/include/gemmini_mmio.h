/* Virgo's additions to Gemmini's interface: shared memory as the scratchpad, the unit's registers, and CISC words.
 * The names of the two CISC versions differ, and only those of the configured one are defined. */
#ifndef GEMMINI_MMIO_H
#define GEMMINI_MMIO_H

#include <include/gemmini.h>
#include <vx_intrinsics.h>
#include <warpmesh/cisc_tile.h>

/* Shared memory, seen as bytes and as scratchpad rows. */
#define SMEM_BASE WM_SHARED_BASE
#define SMEM_SIZE WM_SHARED_BYTES
#define SMEM_MASK (SMEM_SIZE - 1)
#define SMEM_ADDR_END WM_SHARED_END
#define SPAD_BASE 0
#define SPAD_ROW_SIZE (DIM * sizeof(elem_t))
#define SPAD_NUM_ROWS (SMEM_SIZE / SPAD_ROW_SIZE)
#define SPAD_MASK (SPAD_NUM_ROWS - 1)
#define SMEM_TO_SPAD(address) (SPAD_BASE + ((uintptr_t)(address) & SMEM_MASK) / SPAD_ROW_SIZE)
#define SPAD_TO_SMEM(row) (SMEM_BASE + ((row) & SPAD_MASK) * SPAD_ROW_SIZE)

/* How many elements into a block-tiled matrix, whose width is a multiple of DIM, element (i, j) is. */
#define SMEM_MAT_OFFSET(i, j, cols) (((i) / DIM * (cols) + (j) / DIM * DIM + (i) % DIM) * DIM + (j) % DIM)

/* A string written here, from the first byte on, appears on the console when its NUL is stored. */
#define PRINT_BUF ((char *)SMEM_ADDR_END)

/* Which of the cluster's units the macros address. There is one, unit 0; an access to any other is a fault. */
#if WM_CISC_VERSION == 2
static __thread uint32_t wm_chosen_unit __attribute__((unused));
#else
static uint32_t wm_chosen_unit __attribute__((unused));
#endif
#define use_gemmini(unit) \
  { wm_chosen_unit = (unit); }

#define GEMMINI_CTRL (WM_REGISTERS_BASE + WM_REGISTERS_BYTES * wm_chosen_unit)
#define GEMMINI_INST_ADDR (GEMMINI_CTRL + WM_REGISTER_INST)
#define GEMMINI_RS1_ADDR (GEMMINI_CTRL + WM_REGISTER_RS1_LOW)
#define GEMMINI_RS2_ADDR (GEMMINI_CTRL + WM_REGISTER_RS2_LOW)
#define GEMMINI_BUSY_ADDR (GEMMINI_CTRL + WM_REGISTER_BUSY)

#undef ROCC_INSTRUCTION_RS1_RS2
#define ROCC_INSTRUCTION_RS1_RS2(x, rs1, rs2, funct) \
  { wm_issue(GEMMINI_CTRL, funct, (uint64_t)(rs1), (uint64_t)(rs2)); }

#undef gemmini_fence
#define gemmini_fence() \
  { wm_poll(GEMMINI_CTRL, WM_REGISTER_BUSY, 0); }

/* CISC words. Both forms take values known only at run time. */
#define GEMMINI_CISC_IMM(op, unit) ((op) + (uint32_t)WM_CISC_WORD_UNIT(unit))
#define GEMMINI_CISC_CMD_R(word) csr_write(WM_CISC_CSR, word)
#define GEMMINI_CISC_CMD_I(word) csr_write(WM_CISC_CSR, word)

/* The stages that a loop leaves out: loading A, B and D, computing, and storing C. */
#define loop_matmul_skips(lda, ldb, ldd, ex, stc)                                     \
  ((uint32_t)(WM_FLAG(LOOP_WS_SKIP_LOAD_A, lda) | WM_FLAG(LOOP_WS_SKIP_LOAD_B, ldb) | \
              WM_FLAG(LOOP_WS_SKIP_LOAD_D, ldd) | WM_FLAG(LOOP_WS_SKIP_COMPUTE, ex) | \
              WM_FLAG(LOOP_WS_SKIP_STORE, stc)))

/* A loop whose operands and result are in the scratchpad, each named by its first row. D_row is unused. */
#define sp_tiled_matmul_full_spad_ws(A_row, B_row, D_row, C_row, I, J, K, pad_I, pad_J, pad_K, a_transpose, \
                                     b_transpose, full_C, low_D, accumulate, act, skips)                    \
  gemmini_loop_ws_spad(I, J, K, pad_I, pad_J, pad_K, A_row, (B_row) + (K) * (J) * DIM, D_row, C_row,        \
                       a_transpose, b_transpose, full_C, low_D, accumulate, act, 0, 0, 0, skips)

#if WM_CISC_VERSION == 1

#define GEMMINI_STATUS() csr_read(WM_CISC_CSR)

#elif WM_CISC_VERSION == 2

#define gemmini_status() csr_read(WM_CISC_CSR)
#define GEMMINI_TILE_IDX() (wm_chosen_unit)
#define GEMMINI_OCCUPANCY_ADDR (GEMMINI_CTRL + WM_REGISTER_OCCUPANCY)

/* Kernels define this too, so it is spelt exactly as they spell it. */
#define HW_TID() ({uint32_t gtid; asm volatile ("csrr %0, mhartid" : "=r" (gtid)); gtid;})

/* Waits until no more than this many loops are unfinished. */
#define virgo_fence(loops) \
  { wm_poll(GEMMINI_CTRL, WM_REGISTER_OCCUPANCY, loops); }

/* The functions below work on one CISC tile. A `hex` names a sixteenth of the scratchpad: A and C start where theirs
 * starts, and B ends where its own ends. i, j and k count tiles; the other sizes count elements. Tile sizes
 * other than the unit's `cisc_tile` end the program. */

static inline __attribute__((always_inline)) void wm_require_tile(uint32_t m, uint32_t n, uint32_t k) {
  if (m == WM_CISC_TILE_I * DIM && n == WM_CISC_TILE_J * DIM && k == WM_CISC_TILE_K * DIM) return;
  printf("the tile sizes differ from this unit's cisc_tile, which is %d x %d x %d elements\n", WM_CISC_TILE_I * DIM,
         WM_CISC_TILE_J * DIM, WM_CISC_TILE_K * DIM);
  exit(1);
}

static inline void wm_cisc(uint32_t opcode, uint64_t arguments) {
  GEMMINI_CISC_CMD_R(GEMMINI_CISC_IMM(opcode, wm_chosen_unit) | arguments);
}

/* Whether a word can carry both strides. Longer ones go in the command that the word stands for. */
static inline bool wm_cisc_has_room(uint32_t first, uint32_t second) {
  return (first | second) <= WM_FIELD_MAX(CISC_V2_STRIDES_FIRST);
}

/* Loads tile (i, k) of A, which is M x K, and tile (k, j) of B, which is K x N. */
static inline void gemmini_tile_load_ab(const elem_t *A, const elem_t *B, uint32_t a_hex, uint32_t b_hex, uint32_t i,
                                        uint32_t j, uint32_t k, uint32_t M, uint32_t N, uint32_t K, uint32_t tile_M,
                                        uint32_t tile_N, uint32_t tile_K) {
  (void)M;
  wm_require_tile(tile_M, tile_N, tile_K);
  WM_COMMAND(LOOP_WS_CONFIG_ADDRS_AB, (uintptr_t)&A[i * tile_M * K + k * tile_K],
             (uintptr_t)&B[k * tile_K * N + j * tile_N])
  if (wm_cisc_has_room(K, N)) {
    wm_cisc(GEMMINI_CISC_SET_AB_STRIDE, WM_CISC_V2_STRIDES_FIRST(K) | WM_CISC_V2_STRIDES_SECOND(N));
  } else {
    WM_COMMAND(LOOP_WS_CONFIG_STRIDES_AB, K, N)
  }
  wm_cisc(GEMMINI_CISC_LOAD_TO_HEXADECILES, WM_PUT(CISC_V2_TILES_A, a_hex) | WM_PUT(CISC_V2_TILES_B, b_hex));
}

/* Multiplies into the accumulator. With store_to_spad, which only C++ can ask for, the product replaces what the
 * accumulator held whatever `accumulate` says, and is then copied to d_hex. */
#ifdef __cplusplus
template <bool store_to_spad = false>
#endif
static inline void gemmini_tile_compute(uint32_t a_hex, uint32_t b_hex, uint32_t d_hex, bool accumulate) {
#ifndef __cplusplus
  const bool store_to_spad = false;
#endif
  const uint64_t operands = WM_PUT(CISC_V2_TILES_A, a_hex) | WM_PUT(CISC_V2_TILES_B, b_hex);
  if (store_to_spad) {
    wm_cisc(GEMMINI_CISC_COMPUTE_AND_STORE_TO_SPAD, operands | WM_PUT(CISC_V2_TILES_C, d_hex));
  } else {
    wm_cisc(GEMMINI_CISC_COMPUTE_HEXADECILES, operands | WM_CISC_V2_COMPUTE_ACCUMULATE(accumulate));
  }
}

/* Stores the accumulator as tile (i, j) of C, which is M x N. */
static inline void gemmini_tile_store_c_gmem(elem_t *C, uint32_t i, uint32_t j, uint32_t M, uint32_t N, uint32_t tile_M,
                                             uint32_t tile_N) {
  (void)M;
  wm_require_tile(tile_M, tile_N, WM_CISC_TILE_K * DIM);
  WM_COMMAND(LOOP_WS_CONFIG_ADDRS_DC, 0, (uintptr_t)&C[i * tile_M * N + j * tile_N])
  if (wm_cisc_has_room(0, N)) {
    wm_cisc(GEMMINI_CISC_SET_DC_STRIDE, WM_CISC_V2_STRIDES_SECOND(N));
  } else {
    WM_COMMAND(LOOP_WS_CONFIG_STRIDES_DC, 0, N)
  }
  wm_cisc(GEMMINI_CISC_STORE_TO_GMEM, 0);
}

/* Copies the accumulator to the scratchpad, block-tiled. */
static inline void gemmini_tile_store_c_spad(uint32_t c_hex) {
  wm_cisc(GEMMINI_CISC_STORE_TO_SPAD, WM_PUT(CISC_V2_TILES_A, c_hex));
}

static inline void gemmini_manual_job(void) { wm_cisc(GEMMINI_CISC_MANUAL, 0); }

#endif /* WM_CISC_VERSION */
#endif

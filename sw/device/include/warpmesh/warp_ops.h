/* The encodings of the warp instructions. It includes nothing, so assembly and OpenCL C may use it too. */
#ifndef WARPMESH_WARP_OPS_H
#define WARPMESH_WARP_OPS_H

#define RISCV_CUSTOM0 0x0B
#define RISCV_CUSTOM1 0x2B
#define RISCV_CUSTOM2 0x5B
#define RISCV_CUSTOM3 0x7B

/* Where each instruction is in custom-0, as "funct3, funct7". */
#define WM_OP_TMC 0, 0
#define WM_OP_WSPAWN 1, 0
#define WM_OP_SPLIT 2, 0
#define WM_OP_JOIN 3, 0
#define WM_OP_BARRIER 4, 0
#define WM_OP_PRED 5, 0
#define WM_OP_VOTE_ALL 0, 1
#define WM_OP_VOTE_ANY 1, 1
#define WM_OP_VOTE_UNI 2, 1
#define WM_OP_VOTE_BALLOT 3, 1
#define WM_OP_SHFL_UP 4, 1
#define WM_OP_SHFL_DOWN 5, 1
#define WM_OP_SHFL_BFLY 6, 1
#define WM_OP_SHFL_IDX 7, 1

#endif

/* FlashAttention on the whole machine: the units do both products, and the warps the softmax between them.
 *
 *     if (!wm_attention(&(wm_attention_t){.q = q, .k = k, .v = v, .o = o, .length = 1024, .head = 64})) ...
 */
#ifndef WARPMESH_ATTENTION_H
#define WARPMESH_ATTENTION_H

#include <vx_spawn.h>
#include <warpmesh/arguments/attention.h>
#include <warpmesh/clusters.h>
#include <warpmesh/commands.h>
#include <warpmesh/linkage.h>

#if !defined(ELEM_T_IS_FLOAT) || !WM_HAS_TRANSPOSES
#error "wm_attention needs a unit with element = fp32, fp16 or bf16, and transposes = true"
#endif

/* The largest head. It is WM_ATTENTION_HEAD_LIMIT unless a block of queries that wide would not fit in an eighth of the
 * scratchpad, which must also hold 2 blocks of 32-bit floats or 8 of 16-bit ones. */
#define WM_ATTENTION_ROWS (BANK_NUM * BANK_ROWS / 8u)
#define WM_ATTENTION_MAX_HEAD                                    \
  (WM_ATTENTION_ROWS < (sizeof(elem_t) == 4 ? 2 : 8) * DIM ? 0u \
   : WM_ATTENTION_ROWS < WM_ATTENTION_HEAD_LIMIT           ? WM_ATTENTION_ROWS : WM_ATTENTION_HEAD_LIMIT)

/* Computes attention on finite numbers. Every core's `main` calls it with the same arguments, once the operands are
 * visible to all, and it returns on each when O is complete. It writes nothing in main memory but O, the stacks and
 * its own variables, and overwrites shared memory, the accumulator and the unit's configuration.
 *
 * In fp16, scaled scores must be within 65,504 of 0, and V within 4,000.
 *
 * Returns false, having done nothing, if an argument is invalid. */
WM_API __attribute__((warn_unused_result)) bool wm_attention(const wm_attention_t *attention);

#ifdef WM_UNITY_BUILD
#include <warpmesh/attention.c>
#endif

#endif

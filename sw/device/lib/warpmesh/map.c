/* wm_map. */
#if (__riscv_xlen == 32 || defined(WM_SCALAR)) && !defined(WARPMESH_MAP_C)
#define WARPMESH_MAP_C

#include <warpmesh/activations.h>
#include <warpmesh/map.h>

#include "map_words.h"
#include "strips.h"

typedef struct {
  wm_map_op_t op;
  wm_activation_t activation;
  wm_walk_t walk;
} wm_map_job_t;

/* To nearest even. From 2^23 on, every float is an integer. */
WM_INLINE float wm_round(float x) {
  const float size = __builtin_fabsf(x), rounder = wm_choose(size < 0x1p23f, 0x1p23f, 0);
  return __builtin_copysignf(size + rounder - rounder, x);
}

WM_INLINE float wm_floor(float x) { return wm_round(x) - wm_truth(wm_round(x) > x); }

WM_INLINE float wm_power(float a, float b) {
  const float size = __builtin_fabsf(a), exponent = wm_choose((b == 0) | (size == 1), 0, b * wm_log(size));
  const bool is_whole = wm_round(b) == b, is_odd = is_whole & (wm_round(0.5f * b) != 0.5f * b);
  const float power = __builtin_copysignf(wm_exp_to(exponent, WM_SINGLE_PRECISION), wm_choose(is_odd, a, 1));
  return wm_choose((a < 0) & (size != __builtin_inff()) & !is_whole, __builtin_nanf(""), power);
}

#define WM_MAP_CASE(op, value) \
  case WM_MAP_##op: WM_FOR_ELEMENTS(i) a[i] = value; break

WM_INLINE void wm_map_unary(wm_map_op_t op, float *a) {
  if (op == WM_MAP_IDENTITY) return;
  switch (op) {
    WM_MAP_CASE(NEGATE, -a[i]);
    WM_MAP_CASE(ABS, __builtin_fabsf(a[i]));
    WM_MAP_CASE(SIGN, wm_truth(a[i] > 0) - wm_truth(a[i] < 0) - wm_nan_of(a[i]));
    WM_MAP_CASE(RECIPROCAL, 1 / a[i]);
    WM_MAP_CASE(SQRT, wm_sqrt(a[i]));
    WM_MAP_CASE(ROUND, wm_round(a[i]));
    WM_MAP_CASE(FLOOR, wm_floor(a[i]));
    WM_MAP_CASE(CEIL, -wm_floor(-a[i]));
    WM_MAP_CASE(TRUNCATE, __builtin_copysignf(wm_floor(__builtin_fabsf(a[i])), a[i]));
    WM_MAP_CASE(NOT, wm_truth(a[i] == 0));
  default: __builtin_unreachable();
  }
}

WM_INLINE void wm_map_function(wm_map_op_t op, float *a) {
  switch (op) {
    WM_MAP_CASE(EXP, wm_exp_to(a[i], WM_SINGLE_PRECISION));
    WM_MAP_CASE(LOG, wm_log(a[i]));
    WM_MAP_CASE(ERF, wm_erf_to(a[i], WM_SINGLE_PRECISION));
  default: __builtin_unreachable();
  }
}

WM_INLINE void wm_map_binary(wm_map_op_t op, float *a, const float *b) {
  if (op == WM_MAP_ADD) {
    WM_FOR_ELEMENTS(i) a[i] += b[i];
    return;
  }
  switch (op) {
    WM_MAP_CASE(SUBTRACT, a[i] - b[i]);
    WM_MAP_CASE(MULTIPLY, a[i] * b[i]);
    WM_MAP_CASE(DIVIDE, a[i] / b[i]);
    WM_MAP_CASE(MIN, wm_fmin(a[i], b[i]));
    WM_MAP_CASE(MAX, wm_fmax(a[i], b[i]));
    WM_MAP_CASE(LEAKY_RELU, wm_choose(a[i] < 0, a[i] * b[i], a[i]));
    WM_MAP_CASE(EQUAL, wm_truth(a[i] == b[i]));
    WM_MAP_CASE(NOT_EQUAL, wm_truth(a[i] != b[i]));
    WM_MAP_CASE(LESS, wm_truth(a[i] < b[i]));
    WM_MAP_CASE(LESS_OR_EQUAL, wm_truth(a[i] <= b[i]));
    WM_MAP_CASE(AND, wm_truth((a[i] != 0) & (b[i] != 0)));
    WM_MAP_CASE(OR, wm_truth((a[i] != 0) | (b[i] != 0)));
    WM_MAP_CASE(XOR, wm_truth((a[i] != 0) ^ (b[i] != 0)));
  default: __builtin_unreachable();
  }
}

WM_INLINE void wm_map_binary_function(wm_map_op_t op, float *a, const float *b) {
  switch (op) {
    WM_MAP_CASE(ELU, wm_choose(a[i] < 0, wm_elu(a[i], b[i]), a[i]));
    WM_MAP_CASE(POWER, wm_power(a[i], b[i]));
  default: __builtin_unreachable();
  }
}

WM_INLINE void wm_map_ternary(wm_map_op_t op, float *a, const float *b, const float *c) {
  switch (op) {
    WM_MAP_CASE(MULTIPLY_ADD, __builtin_fmaf(a[i], b[i], c[i]));
    WM_MAP_CASE(CLIP, wm_clamp(a[i], b[i], c[i]) - wm_nan_of(a[i]));
    WM_MAP_CASE(WHERE, wm_choose(a[i] == 0, c[i], b[i]));
    WM_MAP_CASE(QUANTIZE, a[i] / b[i] + WM_ROUNDER - WM_ROUNDER + c[i]);
    WM_MAP_CASE(DEQUANTIZE, (a[i] - c[i]) * b[i]);
  default: __builtin_unreachable();
  }
}

WM_INLINE bool wm_only_clips(wm_activation_t activation) {
  return activation == WM_NO_ACTIVATION || activation == WM_RELU || activation == WM_RELU6;
}

/* Defines what each thread does for a family of operations. In one function, the registers that the long ones need
 * would slow the short ones. */
#define WM_MAP_THREAD(name, inputs, plain, compute)                  \
  WM_NOINLINE void name(const void *given) {                         \
    const wm_map_job_t *const job = (const wm_map_job_t *)given;     \
    const wm_map_op_t op = job->op;                                  \
    const wm_activation_t activation = job->activation;              \
    WM_FOR_RUNS(run, &job->walk, plain) {                            \
      wm_cursor_t at[inputs + 1];                                    \
      wm_locate(&run, at, inputs + 1);                               \
      WM_FOR_STRIPS(strip, run) {                                    \
        float x[inputs][WM_STRIP];                                   \
        WM_EACH(input, inputs) wm_read(&at[input], strip, x[input]); \
        compute;                                                     \
        wm_write(&at[inputs], strip, x[0]);                          \
      }                                                              \
    }                                                                \
  }

WM_INLINE void wm_clip_strip(wm_activation_t activation, float *a) {
  if (activation == WM_NO_ACTIVATION) return;
  const float most = activation == WM_RELU6 ? 6 : __builtin_inff();
  WM_FOR_ELEMENTS(i) a[i] = wm_clamp(a[i], 0, most) - wm_nan_of(a[i]);
}

/* The common activations have threads of their own, and are quicker in half precision. */
WM_INLINE bool wm_is_common(wm_activation_t activation) { return activation >= WM_SWISH && activation <= WM_SIGMOID; }

WM_INLINE void wm_activate_strip(wm_activation_t activation, bool is_common, wm_precision_t precision, float *a) {
  if (wm_only_clips(activation) || wm_is_common(activation) != is_common) __builtin_unreachable();
  wm_activate_all_to(activation, a, WM_STRIP, precision);
}

WM_INLINE void wm_map_words(wm_map_op_t op, wm_activation_t activation, float *a, const float *b, const float *c) {
  WM_FOR_ELEMENTS(i) a[i] = wm_map_word(op, activation, a[i], wm_word_of(b[i]), wm_word_of(c[i]));
}

#define WM_ACTIVATION_THREAD(name, is_common, precision) \
  WM_MAP_THREAD(name, 1, 0, (void)op; wm_activate_strip(activation, is_common, precision, x[0]))

#define WM_CLIPPED(compute) (compute, wm_clip_strip(activation, x[0]))

WM_MAP_THREAD(wm_unary_thread, 1, 0, WM_CLIPPED(wm_map_unary(op, x[0])))
WM_MAP_THREAD(wm_function_thread, 1, 0, WM_CLIPPED(wm_map_function(op, x[0])))
WM_ACTIVATION_THREAD(wm_half_activation_thread, true, WM_HALF_PRECISION)
WM_ACTIVATION_THREAD(wm_common_activation_thread, true, WM_SINGLE_PRECISION)
WM_ACTIVATION_THREAD(wm_rare_activation_thread, false, WM_SINGLE_PRECISION)
WM_MAP_THREAD(wm_binary_thread, 2, 0, WM_CLIPPED(wm_map_binary(op, x[0], x[1])))
WM_MAP_THREAD(wm_plain_binary_thread, 2, WM_NOT_ALL_PACKED(3), WM_CLIPPED(wm_map_binary(op, x[0], x[1])))
WM_MAP_THREAD(wm_binary_function_thread, 2, 0, WM_CLIPPED(wm_map_binary_function(op, x[0], x[1])))
WM_MAP_THREAD(wm_ternary_thread, 3, 0, WM_CLIPPED(wm_map_ternary(op, x[0], x[1], x[2])))
WM_MAP_THREAD(wm_word_thread, 3, 0, wm_map_words(op, activation, x[0], x[1], x[2]))

WM_INLINE wm_thread_t *wm_map_thread(const wm_map_t *map, const wm_walk_t *walk) {
  if (map->op >= WM_MAP_MULTIPLY_ADD) return wm_ternary_thread;
  if (map->op >= WM_MAP_ELU) return wm_binary_function_thread;
  if (map->op >= WM_MAP_ADD) return wm_is_plain(walk, WM_NOT_ALL_PACKED(3)) ? wm_plain_binary_thread : wm_binary_thread;
  if (map->op >= WM_MAP_EXP) return wm_function_thread;
  if (wm_only_clips(map->activation)) return wm_unary_thread;
  if (!wm_is_common(map->activation)) return wm_rare_activation_thread;
  return wm_bytes_of(wm_type_of(&map->out)) < 4 ? wm_half_activation_thread : wm_common_activation_thread;
}

/* `tensors` are the inputs and the output. Bit i of `words` is set if the ith is to be taken as a word. */
WM_INLINE bool wm_map_tensors(const wm_map_t *map, const wm_tensor_t *const *tensors, int count, uint32_t words) {
  wm_walk_t plan;
  if (!wm_describe(&plan, map->shape, tensors, count, WM_ANY_AXIS)) return false;
  WM_EACH(i, count) if (words >> i & 1) wm_take_as_word(&plan.operands[i]);
  wm_plan_elements(&plan, count);
  wm_map_job_t job;
  job.op = map->op;
  job.activation = map->activation;
  wm_publish(&job.walk, &plan, count);
  return wm_run_everywhere(words ? wm_word_thread : wm_map_thread(map, &plan), &job);
}

WM_OPERATOR wm_map(const wm_map_t *map) {
  const wm_map_op_t op = map->op;
  if ((uint32_t)op > WM_MAP_DEQUANTIZE || (uint32_t)map->activation >= WM_ACTIVATIONS) return false;
  if (op != WM_MAP_IDENTITY && !wm_only_clips(map->activation)) return false;
  if (op == WM_MAP_QUANTIZE && wm_bytes_of(wm_type_of(&map->out)) != 1) return false;

  static const wm_tensor_t zero = {NULL, WM_FP32, 0, NULL, 0, 0, 0};
  const int inputs = op >= WM_MAP_MULTIPLY_ADD ? 3 : op >= WM_MAP_ADD ? 2 : 1;
  const wm_tensor_t *const all[] = {&map->a, inputs > 1 ? &map->b : &zero, inputs > 2 ? &map->c : &zero, &map->out};
  const wm_tensor_t *const binary[] = {&map->a, &map->b, &map->out}, *const unary[] = {&map->a, &map->out};
  uint32_t words = wm_only_clips(map->activation) ? wm_word_operands(op) : 0;
  WM_EACH(i, 4) if (words >> i & 1 && !wm_is_word(all[i])) words = 0;
  if (words || inputs == 3) return wm_map_tensors(map, all, 4, words);
  return inputs == 2 ? wm_map_tensors(map, binary, 3, 0) : wm_map_tensors(map, unary, 2, 0);
}

#endif

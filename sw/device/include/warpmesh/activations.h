/* The activation functions. elementary.h has the conventions, and arguments/activation.h the list.
 *
 * Each is within the relative error of its precision, or 1e-37, of the true value. The one exception is WM_GELU_TANH
 * below -2, where single precision means 3e-5. */
#ifndef WARPMESH_ACTIVATIONS_H
#define WARPMESH_ACTIVATIONS_H

#include <warpmesh/arguments/activation.h>
#include <warpmesh/elementary.h>
#include <warpmesh/swish.h>

/* x < 0 ? 0 : x, bit for bit. */
WM_MATH float wm_relu(float x) { return wm_float_of(wm_bits_of(x) & (wm_opaque(x < 0) - 1)); }

/* The same in one instruction fewer, but for the bits of NaN and -0. */
WM_MATH float wm_positive_part(float x) { return wm_fmax(x, wm_nan_of(x)); }

/* With t = |x|, GELU is max(x, 0) - t Phi(-t). Over fp16's short range, Phi(-t) is a quartic that is squared four
 * times, with a constant added each time. */
WM_MATH float wm_short_gelu(float x) {
  const float t = wm_fmin(__builtin_fabsf(x), 5.875f);
  const float addends[] = {0.28412249f, -0.090449216f, -9.8245853e-05f, -1.0051289e-08f};
  float tail = WM_POLYNOMIAL(t, 0.00050599669f, -0.0010926195f, -0.02021723f, -0.052488932f, 0.82519923f);
  _Pragma("GCC unroll 4") for (int n = 0; n < 4; n++) tail = __builtin_fmaf(tail, tail, addends[n]);
  return __builtin_fmaf(-t, tail, wm_positive_part(x));
}

/* Over a longer range, it is exp(-t^2 / 2) times a smooth ratio. */
WM_MATH float wm_gelu_to(float x, wm_precision_t precision) {
  if (precision == WM_FP16_PRECISION) return wm_short_gelu(x);
  const float t = wm_fmin(__builtin_fabsf(x), 13.26f);
  float bell, ratio;
  if (precision == WM_HALF_PRECISION) {
    bell = wm_exp_in_range(t * t, -0.5f, precision);
    ratio = WM_POLYNOMIAL(t, 0.061192624f, 0.27551365f, 0.5f) /
            WM_POLYNOMIAL(t, 0.15319173f, 0.69605416f, 1.3494126f, 1);
  } else {
    bell = wm_exp_in_range(t, -0.5f * t, precision);
    ratio = WM_POLYNOMIAL(t, 0.0039908662f, 0.039799444f, 0.18077767f, 0.43500164f, 0.5f) /
            WM_POLYNOMIAL(t, 0.010003472f, 0.099769935f, 0.46297783f, 1.192334f, 1.667888f, 1);
  }
  return __builtin_fmaf(-t * ratio, bell, wm_positive_part(x));
}

/* (1 + tanh(v)) / 2 is the logistic function of 2 v. */
WM_MATH float wm_gelu_tanh_to(float x, wm_precision_t precision) {
  const float bounded = wm_fmax(x, -11);
  return wm_logistic(bounded, bounded * __builtin_fmaf(bounded * bounded, 0.071354816f, 1.5957691f), x, precision);
}

WM_MATH float wm_hard_sigmoid(float x) { return __builtin_fmaf(wm_clamp(x + 3, 0, 6), 1.0f / 6, wm_nan_of(x)); }

/* x if that is positive, and otherwise alpha (exp(x) - 1). */
WM_MATH float wm_elu(float x, float alpha) {
  return __builtin_fmaf(alpha, wm_expm1_in_range(wm_clamp(x, -20, 0)), wm_positive_part(x));
}

WM_MATH float wm_softplus_to(float x, wm_precision_t precision) {
  const float t = wm_fmin(__builtin_fabsf(x), 88);
  return wm_positive_part(x) + wm_log1p_in_range(wm_exp_in_range(t, -1, precision));
}

WM_MATH float wm_softsign(float x) {
  const float bounded = wm_clamp(x, -0x1p30f, 0x1p30f);
  return bounded / (1 + __builtin_fabsf(bounded)) - wm_nan_of(x);
}

/* With e = exp(x), tanh(ln(1 + e)) is e (e + 2) / (e (e + 2) + 2). */
WM_MATH float wm_mish_to(float x, wm_precision_t precision) {
  const float e = wm_exp_to(wm_fmin(x, 20), precision), both = e * (e + 2);
  return __builtin_fmaf(wm_fmax(x, -110), both / (both + 2), wm_nan_of(x));
}

/* Applies a macro to the name of each kind, without its WM_. */
#define WM_EACH_ACTIVATION(X)                                                                                      \
  X(NO_ACTIVATION) X(RELU) X(SWISH) X(GELU) X(GELU_TANH) X(SIGMOID) X(TANH) X(RELU6) X(HARD_SWISH) X(HARD_SIGMOID) \
  X(ELU) X(SELU) X(SOFTPLUS) X(SOFTSIGN) X(MISH)

/* Activates `count` values in place. With a constant count of up to 16 they stay in registers, and a kind that is not
 * constant costs one branch for them all. An unknown kind is the identity. */
WM_MATH void wm_activate_all_to(wm_activation_t kind, float *values, int count, wm_precision_t precision) {
#define WM_CASE(kind, value)                                   \
  case kind:                                                   \
    _Pragma("GCC unroll 16") for (int i = 0; i < count; i++) { \
      const float x = values[i];                               \
      values[i] = value;                                       \
    }                                                          \
    break
  switch (kind) {
    WM_CASE(WM_NO_ACTIVATION, x);
    WM_CASE(WM_RELU, wm_relu(x));
    WM_CASE(WM_SWISH, wm_swish_to(x, precision));
    WM_CASE(WM_GELU, wm_gelu_to(x, precision));
    WM_CASE(WM_GELU_TANH, wm_gelu_tanh_to(x, precision));
    WM_CASE(WM_SIGMOID, wm_logistic(1, wm_fmax(x, -110), x, precision));
    WM_CASE(WM_TANH, wm_tanh(x));
    WM_CASE(WM_RELU6, wm_clamp(x, 0, 6) - wm_nan_of(x));
    WM_CASE(WM_HARD_SWISH, wm_fmax(x, -3) * wm_hard_sigmoid(x));
    WM_CASE(WM_HARD_SIGMOID, wm_hard_sigmoid(x));
    WM_CASE(WM_ELU, wm_elu(x, 1));
    WM_CASE(WM_SELU, 1.050701f * wm_elu(x, 1.6732632f));
    WM_CASE(WM_SOFTPLUS, wm_softplus_to(x, precision));
    WM_CASE(WM_SOFTSIGN, wm_softsign(x));
    WM_CASE(WM_MISH, wm_mish_to(x, precision));
  }
#undef WM_CASE
}

WM_MATH void wm_activate_all(wm_activation_t kind, float *values, int count) {
  wm_activate_all_to(kind, values, count, WM_ELEMENT_PRECISION);
}

/* With a constant kind, only that kind's instructions are left. */
WM_MATH float wm_activate_to(wm_activation_t kind, float x, wm_precision_t precision) {
  wm_activate_all_to(kind, &x, 1, precision);
  return x;
}

WM_MATH float wm_activate(wm_activation_t kind, float x) { return wm_activate_to(kind, x, WM_ELEMENT_PRECISION); }

#endif

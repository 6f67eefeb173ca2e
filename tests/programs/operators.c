/* The operators on the warps, with constant arguments: a transpose, padding, a concatenation, a norm and quantising. */
// machine: virgo-fp16
#include <stdio.h>
#include <warpmesh/copy.h>
#include <warpmesh/map.h>
#include <warpmesh/norm.h>

static const float x[2][3] = {{1, 2, 3}, {-4, 0, 4}}, scales[2] = {0.4f, 0.03f};
static float joined[3][5];
static elem_t normal[2][3];
static int8_t quantized[2][3];

#define FLOATS(first, ...) {.data = (first), .type = WM_FP32, __VA_ARGS__}

int main(void) {
  /* x with a row of padding below, and its transpose to the right. */
  const int32_t of_joined[] = {5, 1}, transposed[] = {1, 3};
  if (!wm_copy(&(wm_copy_t){.shape = {2, 3}, .x = FLOATS(x), .out = FLOATS(joined, .strides = of_joined)})) return 1;
  if (!wm_map(&(wm_map_t){.shape = {3}, .a.value = 9, .out = FLOATS(joined[2])})) return 2;
  const wm_tensor_t right = FLOATS(&joined[0][3], .strides = of_joined);
  if (!wm_copy(&(wm_copy_t){.shape = {3, 2}, .x = FLOATS(x, .strides = transposed), .out = right})) return 3;

  if (!wm_layer_norm(&(wm_norm_t){.shape = {2, 3}, .x = FLOATS(x), .out.data = normal})) return 4;
  const wm_map_t by_row = {.shape = {2, 3},
                           .op = WM_MAP_QUANTIZE,
                           .a = FLOATS(x),
                           .b = FLOATS(scales, .broadcast = WM_AXIS(1)),
                           .c.value = 1,
                           .out = {.data = quantized, .type = WM_INT8}};
  if (!wm_map(&by_row)) return 5;

  if (vx_core_id() != 0) return 0;
  for (int i = 0; i < 15; i++) printf("%g%c", (double)joined[i / 5][i % 5], i % 5 == 4 ? '\n' : ' ');
  for (int i = 0; i < 6; i++) {
    printf("%.2f %d\n", (double)wm_widen(normal[i / 3][i % 3]) + 0.001, quantized[i / 3][i % 3]);
  }
  return 0;
}

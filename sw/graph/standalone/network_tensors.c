/* Converts inputs and outputs between the model's form and the arena's. Like `warpmesh infer`, it goes by way of
 * binary32. */
#include <warpmesh/scalar.h>

#include <string.h>
#include <warpmesh/elementary.h>

#include "network.h"

typedef union {
  float f32;
  double f64;
  int8_t i8;
  int16_t i16;
  int32_t i32;
  int64_t i64;
  uint8_t u8;
  uint16_t u16;
  uint32_t u32;
  uint64_t u64;
} value_t;

static const uint8_t sizes[] = {
    [NETWORK_FLOAT16] = 2, [NETWORK_BFLOAT16] = 2, [NETWORK_FLOAT32] = 4, [NETWORK_FLOAT64] = 8, [NETWORK_INT8] = 1,
    [NETWORK_INT16] = 2,   [NETWORK_INT32] = 4,    [NETWORK_INT64] = 8,   [NETWORK_UINT8] = 1,   [NETWORK_UINT16] = 2,
    [NETWORK_UINT32] = 4,  [NETWORK_UINT64] = 8,   [NETWORK_BOOL] = 1};

static float load(network_type_t type, const char *from) {
  value_t value;
  memcpy(&value, from, sizes[type]);
  switch (type) {
    case NETWORK_FLOAT16: return wm_from_fp16(value.u16);
    case NETWORK_BFLOAT16: return wm_from_bf16(value.u16);
    case NETWORK_FLOAT32: return value.f32;
    case NETWORK_FLOAT64: return (float)value.f64;
    case NETWORK_INT8: return value.i8;
    case NETWORK_INT16: return value.i16;
    case NETWORK_INT32: return (float)value.i32;
    case NETWORK_INT64: return (float)value.i64;
    case NETWORK_UINT16: return value.u16;
    case NETWORK_UINT32: return (float)value.u32;
    case NETWORK_UINT64: return (float)value.u64;
    default: return value.u8;
  }
}

/* A value for an integer type is one that the type holds. Its low bytes come first. */
static void store(network_type_t type, char *to, float x) {
  value_t value;
  switch (type) {
    case NETWORK_FLOAT16: value.u16 = wm_to_fp16(x); break;
    case NETWORK_BFLOAT16: value.u16 = wm_to_bf16(x); break;
    case NETWORK_FLOAT32: value.f32 = x; break;
    case NETWORK_FLOAT64: value.f64 = x; break;
    default: value.i64 = (int64_t)wm_clamp(x, -0x1p62f, 0x1p62f);
  }
  memcpy(to, &value, sizes[type]);
}

/* NaN gives 0. */
static int8_t quantize(float x, float scale, int32_t zero_point) {
  const float rounder = 0x1.8p23f; /* which rounds to an integer, and leaves that in the low bits */
  const int32_t q = wm_signed_bits(wm_clamp(x / scale, -256, 256) + rounder) - wm_signed_bits(rounder) + zero_point;
  return (int8_t)(wm_is_nan(x) ? 0 : q < INT8_MIN ? INT8_MIN : q > INT8_MAX ? INT8_MAX : q);
}

/* Where the arena has an element, by its number in row-major order. */
static char *place(const network_t *network, const network_tensor_t *tensor, size_t number) {
  size_t index = 0;
  for (uint32_t axis = tensor->rank; axis-- && number; number /= tensor->shape[axis]) {
    index += number % tensor->shape[axis] * tensor->stored.strides[axis];
  }
  return (char *)network->arena + tensor->stored.offset + index * sizes[tensor->stored.type];
}

void network_set_input(const network_t *network, size_t index, const void *data) {
  const network_tensor_t *const tensor = &network_inputs[index];
  for (size_t i = 0; i < tensor->elements; i++) {
    const float x = load(tensor->type, (const char *)data + i * sizes[tensor->type]);
    char *const to = place(network, tensor, i);
    if (tensor->stored.type == NETWORK_INT8) {
      *(int8_t *)to = quantize(x, tensor->stored.scale, tensor->stored.zero_point);
    } else {
      store(tensor->stored.type, to, x);
    }
  }
}

void network_get_output(const network_t *network, size_t index, void *data) {
  const network_tensor_t *const tensor = &network_outputs[index];
  for (size_t i = 0; i < tensor->elements; i++) {
    float x = load(tensor->stored.type, place(network, tensor, i));
    if (tensor->stored.type == NETWORK_INT8) x = (x - (float)tensor->stored.zero_point) * tensor->stored.scale;
    store(tensor->type, (char *)data + i * sizes[tensor->type], x);
  }
}

/* Runs a network from `warpmesh infer --emit` on each of the samples that are linked in, and prints its outputs. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "board.h"
#include "network.h"

/* The samples of one input, each after the other. */
typedef struct {
  int type;
  uint32_t rank;
  const uint32_t *shape;
  const uint8_t *start, *end;
} samples_t;

/* firmware.py writes this, with the array `samples`. */
#include "samples.h"

_Static_assert(sizeof samples / sizeof *samples == NETWORK_INPUTS, "give one .npy file for each of the network's inputs");

static uint8_t arena[NETWORK_ARENA_BYTES] __attribute__((aligned(NETWORK_ALIGNMENT)));

static _Noreturn void fail(const char *subject, const char *message) {
  printf("failed: %s: %s\n", subject, message);
  board_halt();
}

/* Whether the two differ in their first axes alone, of which the samples may have one more. */
static int is_stack(const samples_t *stack, const network_tensor_t *input) {
  if (stack->rank != input->rank && stack->rank != input->rank + 1) return 0;
  for (uint32_t back = 1; back < stack->rank; back++) {
    if (stack->shape[stack->rank - back] != input->shape[input->rank - back]) return 0;
  }
  return 1;
}

static size_t count_samples(void) {
  const size_t count = (size_t)(samples[0].end - samples[0].start) / network_inputs[0].bytes;
  for (int n = 0; n < NETWORK_INPUTS; n++) {
    const char *const name = network_inputs[n].name;
    if (samples[n].type != (int)network_inputs[n].type) fail(name, "its samples have another type");
    if (!is_stack(&samples[n], &network_inputs[n])) fail(name, "its samples have another shape");
    if (!count || (size_t)(samples[n].end - samples[n].start) != count * network_inputs[n].bytes) {
      fail(name, "its samples have another size or number");
    }
  }
  return count;
}

static size_t largest(const float *values, size_t count) {
  size_t best = 0;
  for (size_t n = 1; n < count; n++) best = values[n] > values[best] ? n : best;
  return best;
}

static void print_output(const network_t *network, int n) {
  const char *const name = network_outputs[n].name;
  void *const data = malloc(network_outputs[n].bytes);
  if (!data) fail(name, "there is no memory for it");
  network_get_output(network, n, data);
  if (network_outputs[n].type == NETWORK_FLOAT32) {
    printf("  %s is largest at %zu\n", name, largest(data, network_outputs[n].elements));
  }
  printf("  %s has the bytes ", name);
  for (size_t at = 0; at < network_outputs[n].bytes; at++) printf("%02x", ((uint8_t *)data)[at]);
  printf("\n");
  free(data);
}

int main(void) {
  static warpmesh_t unit;
  const network_t network = {.unit = &unit, .weights = network_weights, .arena = arena};
  int status = board_open(&unit);
  if (!status) status = network_check(&network);
  if (status) fail("the unit", network_message(status));

  for (size_t sample = 0, count = count_samples(); sample < count; sample++) {
    for (int n = 0; n < NETWORK_INPUTS; n++) {
      network_set_input(&network, n, samples[n].start + sample * network_inputs[n].bytes);
    }
    const uint32_t interrupts = board_interrupts();
    const uint64_t start = board_cycles();
    status = network_run(&network);
    const uint64_t cycles = board_cycles() - start;
    if (status) fail("the network", network_message(status));
    printf("sample %zu took %" PRIu64 " cycles and %" PRIu32 " interrupts\n", sample, cycles,
           board_interrupts() - interrupts);
    for (int n = 0; n < NETWORK_OUTPUTS; n++) print_output(&network, n);
  }
  printf("finished\n");
  board_halt();
}

/* A processor that runs an emitted network twice. Its bus and main memory are at the other end of its standard streams,
 * in processor.rs. Its own memory is so a write-back cache that holds everything, and that only the driver's hooks keep in
 * step. The unit's addresses are not its pointers. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "network.h"

/* The first word of a request, which has three. */
enum { READ, WRITE, STORE, FETCH, INPUT, OUTPUT, END };

enum { LINE = 64 };
#define BASE 0x90000000u
#define BYTES (NETWORK_WEIGHT_BYTES + NETWORK_ARENA_BYTES)

/* A line is dirty if it differs from what main memory last had. */
static uint8_t cached[BYTES] __attribute__((aligned(NETWORK_ALIGNMENT))), clean_copy[BYTES];

static void request(uint32_t kind, uint32_t address, uint32_t value) {
  const uint32_t words[] = {kind, address, value};
  fwrite(words, sizeof words, 1, stdout);
}

static void send(uint32_t kind, uint32_t address, const void *data, uint32_t bytes) {
  request(kind, address, bytes);
  fwrite(data, 1, bytes, stdout);
}

static void receive(uint32_t kind, uint32_t address, void *data, uint32_t bytes) {
  request(kind, address, bytes);
  if (fflush(stdout) || fread(data, 1, bytes, stdin) != bytes) exit(2);
}

static uint32_t read_register(void *context, uint32_t offset) {
  uint32_t value;
  receive(READ, offset, &value, sizeof value);
  return (void)context, value;
}

static void write_register(void *context, uint32_t offset, uint32_t value) { (void)context, request(WRITE, offset, value); }

static void clean(void *context, uint32_t address, uint32_t bytes) {
  if (context || address < BASE || address - BASE + bytes > BYTES) exit(3);
  for (uint32_t at = (address - BASE) / LINE * LINE; at < address - BASE + bytes; at += LINE) {
    if (memcmp(cached + at, clean_copy + at, LINE)) send(STORE, BASE + at, memcpy(clean_copy + at, cached + at, LINE), LINE);
  }
}

static void invalidate(void *context, uint32_t address, uint32_t bytes) {
  if (context || address < BASE || address - BASE + bytes > BYTES) exit(3);
  const uint32_t first = (address - BASE) / LINE * LINE, end = (address - BASE + bytes + LINE - 1) / LINE * LINE;
  receive(FETCH, BASE + first, cached + first, end - first);
  memcpy(clean_copy + first, cached + first, end - first);
}

/* Each buffer is at an odd address. */
static int run(const network_t *network) {
  for (size_t i = 0; network_inputs[i].name; i++) {
    char *const data = malloc(network_inputs[i].bytes + 1);
    receive(INPUT, i, data + 1, network_inputs[i].bytes);
    network_set_input(network, i, data + 1);
    free(data);
  }
  const int status = network_run(network);
  for (size_t i = 0; !status && network_outputs[i].name; i++) {
    char *const data = malloc(network_outputs[i].bytes + 1);
    network_get_output(network, i, data + 1);
    send(OUTPUT, i, network_outputs[i].name, strlen(network_outputs[i].name));
    send(OUTPUT, i, data + 1, network_outputs[i].bytes);
    free(data);
  }
  return status;
}

int main(void) {
  warpmesh_t unit;
  const network_t network = {&unit, cached, cached + NETWORK_WEIGHT_BYTES, (uintptr_t)cached - BASE};
  send(STORE, BASE, clean_copy, BYTES);
  memset(cached, 0xA5, BYTES);
  memcpy(cached, network_weights, NETWORK_WEIGHT_BYTES);
  int status = warpmesh_open(&unit, (warpmesh_bus_t){.read = read_register, .write = write_register});
  unit.cache = (warpmesh_cache_t){.clean = clean, .invalidate = invalidate};

  network_t unaligned = network, too_high = network;
  unaligned.arena = (char *)network.arena + 4;
  too_high.offset = (uintptr_t)network.arena - (0u - NETWORK_ALIGNMENT);
  if (!status) status = network_check(&network);
  if (!status && (network_run(&unaligned) != NETWORK_BAD_MEMORY || network_run(&too_high) != NETWORK_BAD_MEMORY)) return 4;
  for (int runs = 0; !status && runs < 2; runs++) status = run(&network);
  send(END, 0, network_message(status), strlen(network_message(status)));
  return 0;
}

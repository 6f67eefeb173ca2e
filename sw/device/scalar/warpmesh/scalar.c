/* Sends the library's commands through the driver, and keeps the processor's caches in step with the unit. */
#include <warpmesh/unit.h>

wm_processor_t wm_processor;

typedef void wm_hook_t(void *context, uint32_t address, uint32_t bytes);

static void wm_maintain(wm_hook_t *hook, const void *first, size_t bytes) {
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
  if (hook) hook(wm_processor.unit->cache.context, wm_address(first), (uint32_t)bytes);
}

static void wm_maintain_call(wm_hook_t *hook) {
  wm_maintain(hook, wm_processor.arena, WM_EXCHANGE_BYTES);
  for (const wm_range_t *range = wm_processor.ranges; range->bytes; range++) {
    wm_maintain(hook, wm_processor.arena + range->offset, range->bytes);
  }
}

/* Results are cleaned too, or else a dirty line could later fall on one. */
void wm_release(void) {
  wm_maintain_call(wm_processor.unit->cache.clean);
  wm_processor.is_released = true;
}

void wm_acquire(const void *first, size_t bytes) { wm_maintain(wm_processor.unit->cache.invalidate, first, bytes); }

void wm_issue(uint32_t number, uint64_t rs1, uint64_t rs2) {
  if (!wm_processor.is_released) wm_release();
  if (!wm_processor.status) wm_processor.status = warpmesh_command(wm_processor.unit, number, rs1, rs2);
}

static uint64_t wm_operand(const uint32_t *words) { return words[0] | (uint64_t)words[1] << 32; }

void wm_set_register(uint32_t offset, uint32_t value) {
  uint32_t *const words = wm_processor.words;
  switch (offset) {
    case WM_REGISTER_RS1_LOW: words[0] = value; break;
    case WM_REGISTER_RS1_HIGH: words[1] = value; break;
    case WM_REGISTER_RS2_LOW: words[2] = value; break;
    case WM_REGISTER_RS2_HIGH: words[3] = value; break;
    default: wm_issue(value / WM_INSTRUCTION_OPCODE(1), wm_operand(words), wm_operand(words + 2));
  }
}

/* What the processor has finished meanwhile is cleaned first, since it shares no line with what the unit stores. */
void wm_wait(void) {
  if (!wm_processor.status) wm_processor.status = warpmesh_wait(wm_processor.unit);
  wm_maintain_call(wm_processor.unit->cache.clean);
  wm_maintain_call(wm_processor.unit->cache.invalidate);
  wm_processor.is_released = false;
}

void wm_wait_for_loops(uint32_t unfinished) {
  if (!wm_processor.status) wm_processor.status = warpmesh_wait_for_loops(wm_processor.unit, unfinished);
}

int wm_run_call(const wm_call_t *call, const char *weights) {
  wm_processor.ranges = call->ranges;
  wm_processor.spares_core = call->spares_core;
  wm_processor.is_released = false;
  wm_processor.status = WARPMESH_OK;
  if (!call->function(weights, wm_processor.arena)) wm_refuse("an argument is invalid");
  return wm_processor.status;
}

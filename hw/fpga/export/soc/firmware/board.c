/* A LiteX SoC with a VexRiscv, by the headers that LiteX generates. */
#include "board.h"

#include <generated/csr.h>
#include <generated/mem.h>
#include <irq.h>
#include <stdio.h>
#include <system.h>

static const warpmesh_t *opened;
static volatile uint32_t interrupts;

static int put(char letter, FILE *console) {
  if (letter == '\n') put('\r', console);
  while (uart_txfull_read()) continue;
  uart_rxtx_write((uint8_t)letter);
  return (uint8_t)letter;
}

static FILE console = FDEV_SETUP_STREAM(put, NULL, NULL, _FDEV_SETUP_WRITE);
FILE *const stdout = &console;

__attribute__((interrupt, aligned(4))) static void trap(void) {
  const long cause = (long)csrr(mcause);
  if (cause >= 0) {
    printf("failed: exception %ld at %#lx\n", cause, csrr(mepc));
    board_halt();
  }
  warpmesh_mask_irq(opened);
  interrupts++;
}

/* This VexRiscv cannot sleep, so it watches for the handler. */
static bool wait(void *context, bool irq_follows) {
  static uint32_t seen;
  (void)context;
  if (!irq_follows) return true;
  while (interrupts == seen) continue;
  seen = interrupts;
  return true;
}

/* The data cache writes through, so it needs no cleaning, and it can only be discarded as a whole. */
static void invalidate(void *context, uint32_t address, uint32_t bytes) {
  (void)context, (void)address, (void)bytes;
  flush_cpu_dcache();
}

int board_open(warpmesh_t *unit) {
  opened = unit;
  irq_setmask(0);
  csrw(mtvec, trap);
  warpmesh_bus_t bus = warpmesh_mapped_bus((void *)WARPMESH_BASE);
  bus.wait = wait;
  const int status = warpmesh_open(unit, bus);
  if (status) return status;
  unit->cache.invalidate = invalidate;
  warpmesh_ev_enable_write(1);
  irq_setmask(1 << WARPMESH_INTERRUPT);
  irq_setie(1);
  return WARPMESH_OK;
}

uint64_t board_cycles(void) {
  timer0_uptime_latch_write(1);
  return timer0_uptime_cycles_read();
}

uint32_t board_interrupts(void) { return interrupts; }

void board_halt(void) {
  while (!uart_txempty_read()) continue;
#ifdef CSR_SIM_FINISH_BASE
  sim_finish_finish_write(1);
#endif
  for (;;) continue;
}

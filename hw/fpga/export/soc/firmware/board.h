/* What the firmware needs of the SoC. `stdout` is its console. */
#ifndef BOARD_H
#define BOARD_H

#include <stdint.h>

#include "warpmesh.h"

/* Opens the unit, with the processor's cache and the interrupt hooked up. Returns a status of the driver. */
int board_open(warpmesh_t *unit);

/* Clock cycles, and the unit's interrupts, so far. */
uint64_t board_cycles(void);
uint32_t board_interrupts(void);

/* Ends a simulation, or else idles. */
_Noreturn void board_halt(void);

#endif

/* C++'s plain new and delete, under their linker names. libc.c defines them, and a program may replace them. */
#ifndef WARPMESH_OPERATORS_H
#define WARPMESH_OPERATORS_H

#include <stddef.h>

/* How a linker name spells size_t. */
#if __riscv_xlen == 64
#define SIZE_T "m"
#else
#define SIZE_T "j"
#endif

void *wm_new(size_t bytes) __asm__("_Znw" SIZE_T) __attribute__((weak));
void wm_delete(void *memory) __asm__("_ZdlPv") __attribute__((weak));
void wm_delete_array(void *memory) __asm__("_ZdaPv") __attribute__((weak));

/* The default for wm_new. It aborts when the heap is full. */
void *wm_allocate(size_t bytes);

#endif

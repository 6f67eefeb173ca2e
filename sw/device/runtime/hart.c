/* The RV64 hart's runtime: the console and the exit status, which go to the host through HTIF as they do on Spike. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "platform.h"

#define SYSCALL_WRITE 64

/* The host finds these by name. An odd request is an exit; an even one is the address of a system call. */
volatile uint64_t tohost __attribute__((aligned(64)));
volatile uint64_t fromhost __attribute__((aligned(64)));

void wm_console_put(char character) {
  volatile uint64_t call[8] __attribute__((aligned(64)));
  call[0] = SYSCALL_WRITE;
  call[1] = STDOUT_FILENO;
  call[2] = (uintptr_t)&character;
  call[3] = sizeof character;
  __asm__ volatile("fence" : : "r"(&character) : "memory");
  tohost = (uintptr_t)call;
  while (!fromhost) {
  }
  fromhost = 0;
}

void _exit(int status) {
  __asm__ volatile("fence" : : : "memory");
  for (;;) tohost = (uint64_t)(unsigned)status << 1 | 1;
}

void wm_enter(void) {
  static char *no_arguments[1];
  wm_construct();
  exit(main(0, no_arguments));
}

bool wm_leave(void) {
  static unsigned exits; /* a destructor may call exit again */
  return exits++ == 0;
}

static void put_hex(const char *label, uint64_t value) {
  fputs(label, stderr);
  for (int shift = (63 - __builtin_clzll(value | 1)) & ~3; shift >= 0; shift -= 4) {
    wm_console_put("0123456789abcdef"[value >> shift & 15]);
  }
}

/* Called by hart_start.S on any trap. It does without printf, which would double the size of a small program. */
void wm_trap(uint64_t cause, uint64_t pc, uint64_t value) {
  put_hex("unhandled trap: mcause 0x", cause);
  put_hex(", mepc 0x", pc);
  put_hex(", mtval 0x", value);
  wm_console_put('\n');
  abort();
}

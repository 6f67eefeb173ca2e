/* What the C library's hooks need from a processor. cluster.c and hart.c each provide it, along with _exit. */
#ifndef WARPMESH_PLATFORM_H
#define WARPMESH_PLATFORM_H

#include <stdbool.h>
#include <stdint.h>

/* Waits until another thread has raised a word this far, and acquires what it released. */
static inline void wm_await(const uint32_t *word, uint32_t least) {
  while (__atomic_load_n(word, __ATOMIC_RELAXED) < least) {
  }
  __atomic_thread_fence(__ATOMIC_ACQUIRE);
}

/* Writes one character to the console. */
void wm_console_put(char character);

/* Notes that the calling thread is exiting. True for the last `main` to do so, which then runs the destructors. */
bool wm_leave(void);

/* Called by the start-up code, once for each `main`. */
void wm_enter(void) __attribute__((noreturn));

/* In libc.c: runs the constructors. */
void wm_construct(void);

int main(int argc, char **argv);

#endif

/* What the C library's hooks need from a processor. cluster.c and hart.c each provide it, along with _exit. */
#ifndef WARPMESH_PLATFORM_H
#define WARPMESH_PLATFORM_H

#include <stdbool.h>

/* Writes one character to the console. */
void wm_console_put(char character);

/* Notes that the calling thread is exiting. True for the last `main` to do so, which then runs the destructors. */
bool wm_leave(void);

/* Called by the start-up code, once for each `main`. */
void wm_enter(void) __attribute__((noreturn));

/* picolibc's: run the constructors, and the destructors. */
void __libc_init_array(void);
void __libc_fini_array(void);

int main(int argc, char **argv);

#endif

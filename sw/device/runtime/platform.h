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

/* In libc.c: runs the constructors. */
void wm_construct(void);

int main(int argc, char **argv);

#endif

// Memory at a fixed address is the program's only where it is loaded or saved.
// run: --save 0xD0000000:1024=debug.bin
// says: the 1024 bytes at 0xd0000000
#include "faulty.h"

static void task(int id) {
  ((volatile int *)0xD0000000)[FIXED ? id : 2 * id] = id; // <- out-of-bounds
}
ON_EVERY_THREAD(task)

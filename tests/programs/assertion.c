// A failed assertion on any lane says where it is, and fails the run.
// status: 134
#include <assert.h>

#include "support.h"

static void task(int id, void *unused) {
  (void)unused;
#line 10 "assertion.c"
  assert(id != 201);
}

int main(void) { on_every_thread(task); }

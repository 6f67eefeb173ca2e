// `main` runs on every core.
// says: two writes of `ready`
#include "faulty.h"

int ready;

int main(void) {
  if (!FIXED || vx_core_id() == 0) ready = 1; // <- race
}

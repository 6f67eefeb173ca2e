// The RV64 hart adds 1 to each of N words.
#include <stdint.h>

static volatile uint32_t from[N], to[N];

int main(void) {
  for (int i = 0; i < N; i++) to[i] = from[i] + 1;
}

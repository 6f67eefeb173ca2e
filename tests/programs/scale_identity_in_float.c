// On fp16, MVIN_SCALE_IDENTITY is bits. In a float it would be a scale of 15360, so that ends the program.
// machine: virgo-fp16 rv64
// status: 1
#include "elements.h"

int main(void) {
  const float scale = MVIN_SCALE_IDENTITY;
  gemmini_extended_config_ld(0, scale);
}

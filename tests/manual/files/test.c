/* The manual's `test.elf`. */
float input[64], output[64];

int main(void) {
  for (int n = 0; n < 64; n++) output[n] = 2 * input[n];
  return 0;
}

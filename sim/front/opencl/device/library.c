/* What the C library does too slowly. */
#include <stddef.h>
#include <stdint.h>

typedef uint32_t __attribute__((may_alias)) word;

/* Clang calls these for large structures and arrays. The library's move one byte at a time, and wait for each. */
void *memcpy(void *restrict to, const void *restrict from, size_t bytes) {
  size_t words = ((uintptr_t)to | (uintptr_t)from) % sizeof(word) ? 0 : bytes / sizeof(word), i = 0;
  for (; i + 4 <= words; i += 4) {
    const word *four = (const word *)from + i;
    word a = four[0], b = four[1], c = four[2], d = four[3], *place = (word *)to + i;
    place[0] = a, place[1] = b, place[2] = c, place[3] = d;
  }
  for (; i < words; i++) ((word *)to)[i] = ((const word *)from)[i];
  for (i *= sizeof(word); i < bytes; i++) ((char *)to)[i] = ((const char *)from)[i];
  return to;
}

void *memset(void *to, int value, size_t bytes) {
  size_t words = (uintptr_t)to % sizeof(word) ? 0 : bytes / sizeof(word);
  for (size_t i = 0; i < words; i++) ((word *)to)[i] = (uint8_t)value * 0x01010101u;
  for (size_t i = words * sizeof(word); i < bytes; i++) ((char *)to)[i] = (char)value;
  return to;
}

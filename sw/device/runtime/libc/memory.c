/* memcpy, memmove, memset and memcmp, by words; picolibc's go by bytes. They touch no byte outside their ranges, and
 * make no misaligned access.
 *
 * Every access is volatile. That keeps a block's loads ahead of their uses, keeps the stores in order of address, as
 * the print buffer needs, and stops the compiler from turning a loop into a call to one of these functions. */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "hook.h"

typedef volatile unsigned char byte_t;
typedef volatile uintptr_t __attribute__((may_alias)) word_t;

#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 16")

enum {
  WORD = sizeof(word_t),
  BLOCK = 8,       /* words between two branches */
  SHORT = 3 * WORD /* fewer bytes go one at a time */
};

typedef enum { DOWN = -1, UP = 1 } direction_t;

INLINE unsigned misalignment(const byte_t *address) { return (uintptr_t)address % WORD; }

/* The index of the nth item from a boundary. */
INLINE int nth(int n, direction_t way) { return way == UP ? n : -1 - n; }

/* Reads words from any address, by joining aligned ones. */
typedef struct {
  const word_t *next;
  uintptr_t last;
  unsigned shift; /* the address's misalignment, in bits */
} reader_t;

/* If the address is misaligned, the whole word around it must be in range. */
INLINE reader_t read_from(const byte_t *address, direction_t way, bool aligned) {
  const word_t *word = (const word_t *)(address - misalignment(address));
  if (aligned) return (reader_t){.next = word};
  return (reader_t){word + (way == UP), *word, 8 * misalignment(address)};
}

/* Unless `aligned`, this looks up to a word further than it reads. */
INLINE void read_words(reader_t *reader, uintptr_t *words, int count, direction_t way, bool aligned) {
  UNROLLED for (int n = 0; n < count; n++) words[n] = reader->next[nth(n, way)];
  reader->next += way * count;
  if (aligned) return;
  UNROLLED for (int n = 0; n < count; n++) {
    const uintptr_t low = way == UP ? reader->last : words[n], high = way == UP ? words[n] : reader->last;
    reader->last = words[n];
    words[n] = low >> reader->shift | high << (8 * WORD - reader->shift);
  }
}

/* How many bytes go singly before the words: enough to align `address`, and for `read_from` to have its word. */
INLINE size_t lead(const byte_t *address, const byte_t *other, direction_t way) {
  const size_t bytes = (way == UP ? -misalignment(address) : misalignment(address)) % WORD;
  return misalignment(address) == misalignment(other) ? bytes : bytes + WORD;
}

/* How many words may be read from these bytes. */
INLINE size_t words_in(size_t bytes, bool aligned) { return bytes / WORD - !aligned; }

INLINE void copy_bytes(byte_t *to, const byte_t *from, size_t count, direction_t way) {
  const byte_t *const end = from + way * (ptrdiff_t)count;
  for (; from != end; from += way, to += way) to[nth(0, way)] = from[nth(0, way)];
}

INLINE word_t *copy_run(word_t *to, reader_t *reader, int count, direction_t way, bool aligned) {
  uintptr_t words[BLOCK];
  read_words(reader, words, count, way, aligned);
  UNROLLED for (int n = 0; n < count; n++) to[nth(n, way)] = words[n];
  return to + way * count;
}

/* Starts a load that nothing waits for, to bring its line into the cache. */
INLINE void prefetch(const word_t *word) { __asm__ volatile("lb zero, %0" : : "m"(*word)); }

INLINE void copy_words(word_t *to, const byte_t *from, size_t count, direction_t way, bool aligned) {
  reader_t reader = read_from(from, way, aligned);
  word_t *const end = to + way * (ptrdiff_t)count;
  if (count >= BLOCK) {
    for (word_t *const last = end - way * (ptrdiff_t)(count % BLOCK + BLOCK); to != last;) {
      prefetch(&reader.next[nth(2 * BLOCK - 1, way)]);
      to = copy_run(to, &reader, BLOCK, way, aligned);
    }
    to = copy_run(to, &reader, BLOCK, way, aligned);
  }
  while (to != end) to = copy_run(to, &reader, 1, way, aligned);
}

/* Going down, the addresses are those of the ends. */
INLINE void copy(byte_t *to, const byte_t *from, size_t count, direction_t way) {
  if (count >= SHORT) {
    const size_t head = lead(to, from, way);
    copy_bytes(to, from, head, way);
    to += way * (ptrdiff_t)head, from += way * (ptrdiff_t)head, count -= head;
    const size_t words = words_in(count, !misalignment(from)), body = words * WORD;
    if (misalignment(from)) {
      copy_words((word_t *)to, from, words, way, false);
    } else {
      copy_words((word_t *)to, from, words, way, true);
    }
    to += way * (ptrdiff_t)body, from += way * (ptrdiff_t)body, count -= body;
  }
  copy_bytes(to, from, count, way);
}

static __attribute__((noinline)) void *copy_up(void *to, const void *from, size_t count) {
  copy(to, from, count, UP);
  return to;
}
ALIAS("memcpy", copy_up);

WEAK void *memmove(void *to, const void *from, size_t count) {
  if ((uintptr_t)to - (uintptr_t)from >= count) return copy_up(to, from, count);
  copy((byte_t *)to + count, (const byte_t *)from + count, count, DOWN);
  return to;
}

WEAK void *memset(void *start, int value, size_t count) {
  byte_t *to = start, *const end = to + count;
  if (count >= SHORT) {
    while (misalignment(to)) *to++ = (unsigned char)value;
    const uintptr_t word = UINTPTR_MAX / UINT8_MAX * (unsigned char)value;
    for (byte_t *const stop = end - (size_t)(end - to) % (BLOCK * WORD); to != stop; to += BLOCK * WORD) {
      UNROLLED for (int n = 0; n < BLOCK; n++) ((word_t *)to)[n] = word;
    }
    for (byte_t *const stop = end - misalignment(end); to != stop; to += WORD) *(word_t *)to = word;
  }
  while (to != end) *to++ = (unsigned char)value;
  return start;
}

INLINE int compare_bytes(const byte_t *left, const byte_t *right, size_t count) {
  for (const byte_t *const end = left + count; left != end; left++, right++) {
    const int difference = *left - *right;
    if (difference) return difference;
  }
  return 0;
}

/* How many of `count` words are sure to be equal, found in runs of `run`. */
INLINE size_t equal_runs(const word_t *left, const byte_t *right, size_t count, int run, bool aligned) {
  reader_t reader = read_from(right, UP, aligned);
  const word_t *at = left;
  for (const word_t *const end = left + (count - count % run); at != end; at += run) {
    uintptr_t ours[BLOCK], theirs[BLOCK], differences = 0;
    UNROLLED for (int n = 0; n < run; n++) ours[n] = at[n];
    read_words(&reader, theirs, run, UP, aligned);
    UNROLLED for (int n = 0; n < run; n++) differences |= ours[n] ^ theirs[n];
    if (differences) break;
  }
  return (size_t)(at - left);
}

INLINE size_t equal_words(const word_t *left, const byte_t *right, size_t count, bool aligned) {
  const size_t equal = equal_runs(left, right, count, BLOCK, aligned);
  return equal + equal_runs(left + equal, right + equal * WORD, count - equal, 1, aligned);
}

WEAK int memcmp(const void *first, const void *second, size_t count) {
  const byte_t *left = first, *right = second;
  if (count >= SHORT) {
    const size_t head = lead(left, right, UP);
    const int difference = compare_bytes(left, right, head);
    if (difference) return difference;
    left += head, right += head, count -= head;
    const size_t equal = misalignment(right) ? equal_words((const word_t *)left, right, words_in(count, false), false)
                                             : equal_words((const word_t *)left, right, words_in(count, true), true);
    left += equal * WORD, right += equal * WORD, count -= equal * WORD;
  }
  return compare_bytes(left, right, count);
}

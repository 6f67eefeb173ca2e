/* malloc and its relatives, in place of picolibc's, which clear each block and search one long list.
 *
 * Free blocks are listed by size, eight lists to each power of two, and are merged with free neighbours at once. So a
 * call takes the same time however many blocks there are. Memory comes from sbrk, which the program may call too.
 * Every function is weak, so that a program may bring its own. */
#include <errno.h>
#include <malloc.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/lock.h>
#include <unistd.h>

#define WEAK __attribute__((weak))

/* The header before each block. Addresses fit 32 bits on the hart too. */
typedef struct {
  uint32_t before; /* the size of the block before it, or 0 */
  uint32_t size;   /* with the header, and with FREE */
  union {
    struct {
      uint32_t seal, asked;
    };
    struct {
      uint32_t next, previous; /* in a free block's list */
    };
  };
} block_t;

enum {
  GRAIN = sizeof(block_t), /* of sizes and addresses */
  FREE = 1,
  SEAL = 0x5EA1ED00,
  LARGEST = 1 << 30,
  STEP_BITS = 3,
  LISTS = 32 << STEP_BITS,
};

static uint32_t lists[LISTS], occupied[LISTS / 32];
static block_t *lowest, *end; /* each stretch from sbrk ends with a header of size 0 */
static size_t all_bytes, free_bytes, free_blocks;

/* `--check` learns of blocks by watching stores to these, which it finds by name. */
volatile uintptr_t wm_heap_busy;      /* 1 while a thread is in here */
volatile uintptr_t wm_heap_argument;  /* what the program says is a block */
volatile uintptr_t wm_heap_bytes;     /* the size of the next block in `wm_heap_allocated` */
volatile uintptr_t wm_heap_allocated; /* a new or resized block; the program's pointer is read back from here */
volatile uintptr_t wm_heap_freed;

static void *default_malloc(size_t bytes);
void *malloc(size_t bytes) __attribute__((weak, alias("default_malloc")));

static void enter(void) {
  __LIBC_LOCK();
  wm_heap_busy = 1;
  __asm__ volatile("" : : : "memory");
}

static void leave(void) {
  __asm__ volatile("" : : : "memory");
  wm_heap_busy = 0;
  __LIBC_UNLOCK();
}

static block_t *at(uintptr_t address) { return (block_t *)address; }
static uint32_t size_of(const block_t *block) { return block->size & ~(uint32_t)FREE; }
static uint32_t free_size(const block_t *block) { return block->size & FREE ? size_of(block) : 0; }
static block_t *after(const block_t *block) { return at((uintptr_t)block + size_of(block)); }
static block_t *before(const block_t *block) { return at((uintptr_t)block - block->before); }
static uint32_t seal_of(const block_t *block) { return SEAL ^ (uint32_t)(uintptr_t)block ^ block->size; }
static uint32_t size_for(size_t bytes) { return (uint32_t)(bytes + 2 * GRAIN - 1) / GRAIN * GRAIN; }

static void set_size(block_t *block, uint32_t size) {
  block->size = size;
  after(block)->before = size;
}

/* The free lists. */

static unsigned list_for(uint32_t size) {
  const unsigned grains = size / GRAIN;
  if (grains < 2 << STEP_BITS) return grains;
  const unsigned shift = 31 - (unsigned)__builtin_clz(grains) - STEP_BITS;
  return (shift << STEP_BITS) + (grains >> shift);
}

static void add_to_list(block_t *block) {
  const unsigned list = list_for(block->size);
  free_bytes += block->size;
  free_blocks++;
  block->size |= FREE;
  block->next = lists[list];
  block->previous = 0;
  lists[list] = (uint32_t)(uintptr_t)block;
  if (block->next) at(block->next)->previous = lists[list];
  occupied[list / 32] |= 1u << list % 32;
}

static block_t *take_from_list(block_t *block) {
  block->size = size_of(block);
  const unsigned list = list_for(block->size);
  free_bytes -= block->size;
  free_blocks--;
  *(block->previous ? &at(block->previous)->next : &lists[list]) = block->next;
  if (block->next) at(block->next)->previous = block->previous;
  if (!lists[list]) occupied[list / 32] &= ~(1u << list % 32);
  return block;
}

/* The first block of the first list, from this one on, that has any. */
static block_t *first_from(unsigned list) {
  for (uint32_t wanted = ~0u << list % 32, word = list / 32; word < LISTS / 32; word++, wanted = ~0u) {
    if (occupied[word] & wanted) return at(lists[word * 32 + (unsigned)__builtin_ctz(occupied[word] & wanted)]);
  }
  return NULL;
}

/* Blocks. */

static void absorb_next(block_t *block) {
  if (free_size(after(block))) set_size(block, block->size + take_from_list(after(block))->size);
}

static void release(block_t *block) {
  block->seal = 0;
  absorb_next(block);
  if (free_size(before(block))) {
    const uint32_t size = block->size;
    block = take_from_list(before(block));
    set_size(block, block->size + size);
  }
  add_to_list(block);
}

/* Cuts a block in two, and returns the second part. */
static block_t *split(block_t *block, uint32_t size) {
  const uint32_t rest = block->size - size;
  set_size(block, size);
  set_size(after(block), rest);
  return after(block);
}

static bool extend(uint32_t bytes) {
  if (sbrk((ptrdiff_t)bytes) == (void *)-1) return false;
  all_bytes += bytes;
  return true;
}

/* A block of at least this size at the end of the heap. */
static block_t *grow(uint32_t size) {
  const uintptr_t top = (uintptr_t)sbrk(0);
  if (!end || top != (uintptr_t)(end + 1)) {
    const uint32_t padding = -top % GRAIN;
    if (!extend(padding + GRAIN)) return NULL;
    end = at(top + padding);
    end->before = end->size = 0;
    if (!lowest) lowest = end;
  }
  const uint32_t spare = free_size(before(end));
  if (spare < size && !extend(size - spare)) return NULL;
  block_t *const block = spare ? take_from_list(before(end)) : end;
  if (spare < size) {
    set_size(block, size);
    end = after(block);
    end->size = 0;
  }
  return block;
}

/* A block of at least this size. Its own list may hold smaller ones, so that is searched only as a last resort. */
static block_t *take(uint32_t size) {
  const unsigned list = list_for(size);
  block_t *block = at(lists[list]);
  if (!block || size_of(block) < size) block = first_from(list + 1);
  if (block) return take_from_list(block);
  if ((block = grow(size))) return block;
  for (block = at(lists[list]); block; block = at(block->next)) {
    if (size_of(block) >= size) return take_from_list(block);
  }
  return NULL;
}

static void *hand_out(block_t *block, size_t bytes) {
  if (block->size > size_for(bytes)) release(split(block, size_for(bytes)));
  block->seal = seal_of(block);
  block->asked = (uint32_t)bytes;
  wm_heap_bytes = bytes;
  wm_heap_allocated = (uintptr_t)(block + 1);
  return (void *)wm_heap_allocated;
}

/* The header of what the program says is a block, or null if it is none or its neighbours' headers are damaged. */
static block_t *find(void *memory) {
  if (malloc == default_malloc) wm_heap_argument = (uintptr_t)memory;
  const uintptr_t address = (uintptr_t)memory - GRAIN;
  if (address % GRAIN || address < (uintptr_t)lowest || address >= (uintptr_t)end) return NULL;
  block_t *const block = at(address);
  if (block->size & FREE || block->seal != seal_of(block) || after(block)->before != block->size) return NULL;
  if (block->before % GRAIN || block->before > address - (uintptr_t)lowest) return NULL;
  return !block->before || size_of(before(block)) == block->before ? block : NULL;
}

static __attribute__((noreturn)) void refuse(const char *function) {
  fputs(function, stderr);
  fputs(": not a block in use, or the heap has been overwritten; --check finds the cause\n", stderr);
  abort();
}

static void *allocate(size_t alignment, size_t bytes) {
  void *memory = NULL;
  if (bytes < LARGEST && alignment < LARGEST - bytes) {
    enter();
    block_t *block = take(size_for(bytes) + (uint32_t)alignment - GRAIN);
    if (block) {
      const uint32_t padding = (uint32_t)(-(uintptr_t)(block + 1) & (alignment - 1));
      if (padding) {
        block_t *const front = block;
        block = split(front, padding);
        release(front);
      }
      memory = hand_out(block, bytes);
    }
    leave();
  }
  if (!memory) errno = ENOMEM;
  return memory;
}

/* Resizes a block where it is, if there is room. */
static void *resize(block_t *block, size_t bytes) {
  if (bytes >= LARGEST) return NULL;
  const uint32_t size = size_for(bytes), room = block->size + free_size(after(block));
  if (room < size && (uintptr_t)block + room == (uintptr_t)end) {
    block_t *const more = grow(size - block->size);
    if (more) release(more);
  }
  if (block->size + free_size(after(block)) < size) return NULL;
  absorb_next(block);
  return hand_out(block, bytes);
}

/* The C library's functions. Its posix_memalign, valloc, reallocarray, malloc_stats and the like call these. */

static void *default_malloc(size_t bytes) { return allocate(GRAIN, bytes); }

WEAK void free(void *memory) {
  if (!memory) return;
  enter();
  block_t *const block = find(memory);
  if (block) {
    wm_heap_freed = (uintptr_t)memory;
    release(block);
  }
  leave();
  /* A program's own malloc may come without a free. */
  if (!block && malloc == default_malloc) refuse("free");
}

WEAK void cfree(void *memory) { free(memory); }

WEAK void *calloc(size_t count, size_t each) {
  size_t bytes;
  if (__builtin_mul_overflow(count, each, &bytes)) bytes = SIZE_MAX;
  void *memory = malloc(bytes);
  __asm__("" : "+r"(memory)); /* or the compiler would turn these two calls into one of calloc */
  return memory ? memset(memory, 0, bytes) : NULL;
}

WEAK void *realloc(void *memory, size_t bytes) {
  if (!memory) return malloc(bytes);
  if (!bytes) {
    free(memory);
    return NULL;
  }
  enter();
  block_t *const block = find(memory);
  const size_t kept = block ? block->asked : 0;
  void *moved = block ? resize(block, bytes) : NULL;
  leave();
  if (!block) refuse("realloc");
  if (!moved && (moved = malloc(bytes))) {
    memcpy(moved, memory, kept);
    free(memory);
  }
  return moved;
}

WEAK void *memalign(size_t alignment, size_t bytes) {
  if (!alignment || alignment & (alignment - 1)) {
    errno = EINVAL;
    return NULL;
  }
  return allocate(alignment < GRAIN ? GRAIN : alignment, bytes);
}

WEAK void *aligned_alloc(size_t alignment, size_t bytes) { return memalign(alignment, bytes); }

WEAK size_t malloc_usable_size(void *memory) {
  if (!memory) return 0;
  enter();
  const block_t *const block = find(memory);
  const size_t bytes = block ? block->asked : 0;
  leave();
  if (!block) refuse("malloc_usable_size");
  return bytes;
}

WEAK struct mallinfo mallinfo(void) {
  enter();
  const size_t all = all_bytes, unused = free_bytes, blocks = free_blocks;
  leave();
  return (struct mallinfo){.arena = all, .ordblks = blocks, .uordblks = all - unused, .fordblks = unused};
}

// Locks, flags and barriers made of atomics. Each hands plain data from thread to thread.
#include <assert.h>
#include <stdatomic.h>

#include "../faulty.h"

#define LOAD(word, order) __atomic_load_n(word, __ATOMIC_##order)
#define STORE(word, value, order) __atomic_store_n(word, value, __ATOMIC_##order)

// Every eighth thread takes part, and a few of warp 0's lanes besides.
#define MEMBERS (THREADS / 8 + 3)
static bool is_member(int id) { return id % 8 == 0 || id < 4; }

static int guarded[8];

static void test_and_test_and_set(void) {
  static int lock;
  do {
    while (LOAD(&lock, RELAXED)) {
    }
  } while (__atomic_exchange_n(&lock, 1, __ATOMIC_ACQUIRE));
  guarded[0]++;
  STORE(&lock, 0, RELEASE);
}

static void reserved_and_conditional(void) {
  static int lock;
  int scratch;
  __asm__ volatile("1: lr.w.aq %0, (%1)\n bnez %0, 1b\n sc.w %0, %2, (%1)\n bnez %0, 1b"
                   : "=&r"(scratch)
                   : "r"(&lock), "r"(1)
                   : "memory");
  guarded[1]++;
  __asm__ volatile("amoswap.w.rl x0, x0, (%0)" : : "r"(&lock) : "memory");
}

static void ticket(void) {
  static unsigned next, serving;
  const unsigned mine = __atomic_fetch_add(&next, 1, __ATOMIC_RELAXED);
  while (LOAD(&serving, ACQUIRE) != mine) {
  }
  guarded[2]++;
  STORE(&serving, mine + 1, RELEASE);
}

static void relaxed_with_fences(void) {
  static volatile int lock;
  while (__atomic_exchange_n(&lock, 1, __ATOMIC_RELAXED)) {
  }
  vx_fence();
  guarded[3]++;
  vx_fence();
  lock = 0;
}

static void standard_flag(void) {
  static atomic_flag lock = ATOMIC_FLAG_INIT;
  while (atomic_flag_test_and_set(&lock)) {
  }
  guarded[4]++;
  atomic_flag_clear(&lock);
}

// Mellor-Crummey and Scott's queue, whose nodes are on the threads' stacks.
typedef struct node {
  struct node *next;
  int waits;
} node_t;

static void queue_lock(void) {
  static node_t *tail;
  node_t mine = {NULL, 1}, *before = __atomic_exchange_n(&tail, &mine, __ATOMIC_ACQ_REL), *after;
  if (before) {
    STORE(&before->next, &mine, RELEASE);
    while (LOAD(&mine.waits, ACQUIRE)) {
    }
  }
  guarded[5]++;
  if (__sync_bool_compare_and_swap(&tail, &mine, NULL)) return;
  while (!(after = LOAD(&mine.next, ACQUIRE))) {
  }
  STORE(&after->waits, 0, RELEASE);
}

static void lock_in_shared_memory(void) {
  int *const lock = (int *)SMEM_BASE;
  while (__sync_lock_test_and_set(lock, 1)) {
  }
  guarded[6]++;
  __sync_lock_release(lock);
}

static void compare_and_swap_loop(void) {
  int old = LOAD(&guarded[7], RELAXED);
  while (!__atomic_compare_exchange_n(&guarded[7], &old, old + 1, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
  }
}

static void software_barrier(void) {
  static int arrived, generation;
  const int mine = LOAD(&generation, RELAXED);
  if (__atomic_add_fetch(&arrived, 1, __ATOMIC_ACQ_REL) == MEMBERS) {
    arrived = 0;
    STORE(&generation, mine + 1, RELEASE);
  }
  while (LOAD(&generation, ACQUIRE) == mine) {
  }
}

// The last to finish adds up the others' parts.
static void last_one_out(int id) {
  static int parts[THREADS], finished;
  parts[id] = 1;
  vx_fence();
  if (__atomic_add_fetch(&finished, 1, __ATOMIC_RELAXED) < MEMBERS) return;
  int sum = 0;
  for (int i = 0; i < THREADS; i++) sum += parts[i];
  assert(sum == MEMBERS);
}

// A ring of four slots, with relaxed indices and separate fences.
static void ring(bool produces) {
  static int slots[4], ends[2];
  for (int i = 0; i < 20; i++) {
    while (LOAD(&ends[!produces], RELAXED) + (produces ? 4 : 0) <= i) {
    }
    __atomic_thread_fence(__ATOMIC_ACQUIRE);
    if (produces) slots[i % 4] = i;
    assert(slots[i % 4] == i);
    __atomic_thread_fence(__ATOMIC_RELEASE);
    STORE(&ends[produces], i + 1, RELAXED);
  }
}

// Blocks of the heap go from one thread to another, and back to `malloc`.
static void heap(int id) {
  static int *mailbox;
  int *block = malloc(sizeof(int));
  *block = id;
  block = __atomic_exchange_n(&mailbox, block, __ATOMIC_ACQ_REL);
  if (block && *block == 0) printf("%d has the first block\n", id);
  free(block);
}

static void task(int id) {
  if (id == 0) SHARED[0] = 0;
  fence_and_barrier();
  if (!is_member(id)) return;
  test_and_test_and_set();
  reserved_and_conditional();
  ticket();
  relaxed_with_fences();
  standard_flag();
  queue_lock();
  lock_in_shared_memory();
  compare_and_swap_loop();
  software_barrier();
  for (int i = 0; i < 8; i++) assert(guarded[i] == MEMBERS);
  software_barrier();
  if (id == 0) memset(guarded, 0, sizeof guarded);
  last_one_out(id);
  if (id == 8 || id == 128) ring(id == 8);
  heap(id);
}
ON_EVERY_THREAD(task)

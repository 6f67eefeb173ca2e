/* The hooks that make picolibc, and the C++ compilers' own calls, work from any thread. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/lock.h>
#include <unistd.h>

#include "libc/hook.h"
#include "libc/operators.h"
#include "platform.h"

/* The linkers disagree on where thread-local variables start when none has a value, so one always has. */
static __thread int anchor __attribute__((used, section(".tdata.anchor"))) = 1;

/* The standard streams. Both outputs go to the console, and the input is empty. */

static int put(char character, FILE *stream) {
  (void)stream;
  wm_console_put(character);
  return (unsigned char)character;
}

static int get(FILE *stream) {
  (void)stream;
  return _FDEV_EOF;
}

static FILE console = FDEV_SETUP_STREAM(put, get, NULL, _FDEV_SETUP_RW);
FILE *const stdin = &console;
FILE *const stdout = &console;
FILE *const stderr = &console;

/* Constructors and destructors, as the linker script lists them. picolibc's own walkers also name the undefined
 * `_init` and `_fini`, which LLD cannot reach from RV64 code at this address. */

typedef void (*hook_t)(void);
extern const hook_t __init_array_start[], __init_array_end[], __fini_array_start[], __fini_array_end[];

void wm_construct(void) {
  for (const hook_t *hook = __init_array_start; hook != __init_array_end; hook++) (*hook)();
}

/* Exits. They stop the calling thread only; the run's status is the first that is not zero. */

void __call_exitprocs(int status, void *unused) __attribute__((weak)); /* linked in only with atexit */

void exit(int status) {
  if (wm_leave()) {
    if (__call_exitprocs) __call_exitprocs(status, NULL);
    for (const hook_t *hook = __fini_array_end; hook != __fini_array_start;) (*--hook)();
  }
  _exit(status);
}

void abort(void) { _exit(134); /* what a shell reports for SIGABRT */ }

/* One recursive lock guards the heap, any buffered streams, and the library's other shared state. */

struct __lock {
  uint32_t owner; /* one more than the holder's mhartid, or 0 */
  uint32_t depth;
};

WEAK struct __lock __lock___libc_recursive_mutex;

static void open_lock(struct __lock **lock) { *lock = &__lock___libc_recursive_mutex; }

static void close_lock(struct __lock *lock) { (void)lock; }

static inline int try_lock(struct __lock *lock) {
  uintptr_t hart;
  __asm__("csrr %0, mhartid" : "=r"(hart));
  const uint32_t me = (uint32_t)hart + 1;
  uint32_t owner = 0;
  const bool won = __atomic_compare_exchange_n(&lock->owner, &owner, me, false, __ATOMIC_ACQUIRE, __ATOMIC_RELAXED);
  if (!won && owner != me) return 0;
  lock->depth++;
  return 1;
}

static void take_lock(struct __lock *lock) {
  while (!try_lock(lock)) {
  }
}

static void release_lock(struct __lock *lock) {
  if (--lock->depth == 0) __atomic_exchange_n(&lock->owner, 0, __ATOMIC_RELEASE);
}

/* picolibc has all of these in one object, which must never be needed. */
#define LOCK_HOOK(name, body)            \
  ALIAS("__retarget_lock_" name, body); \
  ALIAS("__retarget_lock_" name "_recursive", body)
LOCK_HOOK("init", open_lock);
LOCK_HOOK("close", close_lock);
LOCK_HOOK("try_acquire", try_lock);
LOCK_HOOK("acquire", take_lock);
LOCK_HOOK("release", release_lock);

/* C++: a function's static variable is constructed once, by the first thread to arrive, while the others wait. */

typedef struct {
  uint32_t constructed; /* compiled code tests the first byte before it calls */
  uint32_t taken;
} guard_t;

void __cxa_guard_release(guard_t *guard) {
  __atomic_exchange_n(&guard->constructed, 1, __ATOMIC_RELEASE);
}

int __cxa_guard_acquire(guard_t *guard) {
  if (!__atomic_exchange_n(&guard->taken, 1, __ATOMIC_ACQUIRE)) return 1;
  wm_await(&guard->constructed, 1);
  return 0;
}

void __cxa_pure_virtual(void) { abort(); }

/* C++: new and delete. The other forms go through the plain ones, so a program need replace only those. */

void *wm_allocate(size_t bytes) {
  void *memory = malloc(bytes ? bytes : 1);
  if (!memory) {
    fputs("operator new: out of memory\n", stderr);
    abort();
  }
  return memory;
}

void *wm_new(size_t bytes) __attribute__((alias("wm_allocate")));
void wm_delete(void *memory) { free(memory); }
void wm_delete_array(void *memory) { wm_delete(memory); }

static void *new_array(size_t bytes) { return wm_new(bytes); }
static void delete_sized(void *memory) { wm_delete(memory); }
static void delete_array_sized(void *memory) { wm_delete_array(memory); }
ALIAS("_Zna" SIZE_T, new_array);
ALIAS("_ZdlPv" SIZE_T, delete_sized);
ALIAS("_ZdaPv" SIZE_T, delete_array_sized);

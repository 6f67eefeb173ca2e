/* The hooks that make picolibc, and the C++ compilers' own calls, work from any thread. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/lock.h>
#include <unistd.h>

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

/* The recursive lock around the heap and the library's other shared state. */

struct __lock {
  uint32_t owner; /* one more than the holder's mhartid, or 0 */
  uint32_t depth;
};

struct __lock __lock___libc_recursive_mutex;

void __retarget_lock_acquire_recursive(struct __lock *lock) {
  uintptr_t hart;
  __asm__("csrr %0, mhartid" : "=r"(hart));
  const uint32_t me = (uint32_t)hart + 1;
  uint32_t owner;
  do {
    owner = 0;
  } while (!__atomic_compare_exchange_n(&lock->owner, &owner, me, false, __ATOMIC_ACQUIRE, __ATOMIC_RELAXED) &&
           owner != me);
  lock->depth++;
}

void __retarget_lock_release_recursive(struct __lock *lock) {
  if (--lock->depth == 0) __atomic_exchange_n(&lock->owner, 0, __ATOMIC_RELEASE);
}

/* Only files opened with fopen take other locks, and there is no file system. */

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

/* C++: new and delete, under their linker names. A program may replace them. */

static void *allocate(size_t bytes) {
  void *memory = malloc(bytes ? bytes : 1);
  if (!memory) {
    fputs("operator new: out of memory\n", stderr);
    abort();
  }
  return memory;
}

static void release(void *memory) { free(memory); }

#if __riscv_xlen == 64
#define SIZE_T "m"
#else
#define SIZE_T "j"
#endif
#define DEFAULT(name, body) __asm__(name) __attribute__((weak, alias(body)))
void *wm_new(size_t) DEFAULT("_Znw" SIZE_T, "allocate");
void *wm_new_array(size_t) DEFAULT("_Zna" SIZE_T, "allocate");
void wm_delete(void *) DEFAULT("_ZdlPv", "release");
void wm_delete_array(void *) DEFAULT("_ZdaPv", "release");
void wm_delete_sized(void *) DEFAULT("_ZdlPv" SIZE_T, "release");
void wm_delete_array_sized(void *) DEFAULT("_ZdaPv" SIZE_T, "release");

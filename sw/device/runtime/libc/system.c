/* The system calls of a machine with one process, a console, and an empty file system that cannot be written. */
#include <fcntl.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/lock.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "../platform.h"
#include "hook.h"

#define PROCESS_ID 1

#ifndef NSIG
#define NSIG _NSIG /* as later releases of picolibc call it */
#endif

/* Descriptors. The three standard ones are the console, and there are no others. */

static bool is_console(int descriptor) { return descriptor >= STDIN_FILENO && descriptor <= STDERR_FILENO; }

/* The result of a call that fails on the console for this cause. */
static int refuse(int descriptor, int cause) { return fail(is_console(descriptor) ? cause : EBADF); }

static int do_nothing(int descriptor) { return is_console(descriptor) ? 0 : fail(EBADF); }
ALIAS("close", do_nothing);
ALIAS("fsync", do_nothing);
ALIAS("fdatasync", do_nothing);

WEAK ssize_t read(int descriptor, void *bytes, size_t count) {
  (void)bytes, (void)count;
  return do_nothing(descriptor);
}

WEAK ssize_t write(int descriptor, const void *bytes, size_t count) {
  if (descriptor != STDOUT_FILENO && descriptor != STDERR_FILENO) return fail(EBADF);
  for (size_t at = 0; at < count; at++) wm_console_put(((const char *)bytes)[at]);
  return (ssize_t)count;
}

WEAK int isatty(int descriptor) { return do_nothing(descriptor) == 0; }

WEAK int fstat(int descriptor, struct stat *status) {
  if (do_nothing(descriptor)) return -1;
  *status = (struct stat){.st_mode = S_IFCHR | S_IRUSR | S_IWUSR, .st_nlink = 1};
  return 0;
}

/* Calls that always fail. A `long long` of -1 is also that in every narrower type. */

static long long cannot_seek(int descriptor) { return refuse(descriptor, ESPIPE); }
ALIAS("lseek", cannot_seek);
ALIAS("pread", cannot_seek);
ALIAS("pwrite", cannot_seek);

static int not_a_file(int descriptor) { return refuse(descriptor, EINVAL); }
ALIAS("fchmod", not_a_file);
ALIAS("fcntl", not_a_file);
ALIAS("flock", not_a_file);
ALIAS("ftruncate", not_a_file);

static int absent(void) { return fail(ENOENT); }
ALIAS("access", absent);
ALIAS("chdir", absent);
ALIAS("chmod", absent);
ALIAS("chown", absent);
ALIAS("execl", absent);
ALIAS("execle", absent);
ALIAS("execlp", absent);
ALIAS("execv", absent);
ALIAS("execve", absent);
ALIAS("execvp", absent);
ALIAS("link", absent);
ALIAS("lstat", absent);
ALIAS("readlink", absent);
ALIAS("rename", absent);
ALIAS("rmdir", absent);
ALIAS("stat", absent);
ALIAS("truncate", absent);
ALIAS("unlink", absent);
ALIAS("utimes", absent);

static void *no_path(void) { return fail(ENOENT), NULL; }
ALIAS("getcwd", no_path);
ALIAS("mkdtemp", no_path);
ALIAS("realpath", no_path);

static int read_only(void) { return fail(EROFS); }
ALIAS("creat", read_only);
ALIAS("mkdir", read_only);
ALIAS("mkfifo", read_only);
ALIAS("symlink", read_only);

static int childless(void) { return fail(ECHILD); }
ALIAS("wait", childless);
ALIAS("waitpid", childless);

static int unsupported(void) { return fail(ENOSYS); }
ALIAS("clock_settime", unsupported);
ALIAS("dup", unsupported);
ALIAS("dup2", unsupported);
ALIAS("fork", unsupported);
ALIAS("gethostname", unsupported);
ALIAS("getitimer", unsupported);
ALIAS("pause", unsupported);
ALIAS("pipe", unsupported);
ALIAS("select", unsupported);
ALIAS("setitimer", unsupported);
ALIAS("settimeofday", unsupported);
ALIAS("sigaction", unsupported);
ALIAS("sigprocmask", unsupported);
ALIAS("vfork", unsupported);

WEAK int open(const char *path, int flags, ...) {
  (void)path;
  return flags & O_CREAT ? read_only() : absent();
}

/* Positions in streams, which picolibc declares and leaves out. They work on those of fmemopen. */

static int get_position(FILE *stream, fpos_t *position) { return (*position = ftell(stream)) < 0 ? -1 : 0; }
static int set_position(FILE *stream, const fpos_t *position) { return fseek(stream, (long)*position, SEEK_SET); }
ALIAS("fgetpos", get_position);
ALIAS("fsetpos", set_position);

/* The process. */

static int zero(void) { return 0; }
ALIAS("getegid", zero);
ALIAS("geteuid", zero);
ALIAS("getgid", zero);
ALIAS("getppid", zero);
ALIAS("getuid", zero);
ALIAS("sched_yield", zero);
ALIAS("sync", zero);
ALIAS("umask", zero);

WEAK pid_t getpid(void) { return PROCESS_ID; }

WEAK long sysconf(int name) {
  switch (name) {
    case _SC_CLK_TCK: return CLOCKS_PER_SEC;
    case _SC_PAGESIZE: return 4096; /* as picolibc's getpagesize says */
    default: return fail(EINVAL);
  }
}

/* These are linked in only if the program uses them, so their names are otherwise its own. */
#pragma weak raise
#pragma weak signal

WEAK int kill(pid_t process, int number) {
  if (number < 0 || number >= NSIG) return fail(EINVAL);
  if (process != PROCESS_ID && process != 0) return fail(ESRCH);
  if (number == 0) return 0;
  if (raise) {
    void (*const handler)(int) = signal(number, SIG_DFL);
    signal(number, handler);
    if (handler != SIG_DFL) return raise(number);
  }
  if (number == SIGCHLD || number == SIGCONT || number == SIGURG || number == SIGWINCH) return 0;
  _exit(128 + number); /* what a shell reports */
}

/* The same bytes in every run: a counter, mixed as MurmurHash3 mixes its result. */
WEAK int getentropy(void *bytes, size_t count) {
  static uint32_t given;
  if (count > 256) return fail(EIO);
  const uint32_t first = __atomic_fetch_add(&given, count, __ATOMIC_RELAXED) + 1;
  for (size_t at = 0; at < count; at++) {
    uint32_t mixed = first + at;
    mixed = (mixed ^ mixed >> 16) * 0x85EBCA6B;
    mixed = (mixed ^ mixed >> 13) * 0xC2B2AE35;
    ((uint8_t *)bytes)[at] = (uint8_t)(mixed ^ mixed >> 16);
  }
  return 0;
}

static void (*quick_exits[32])(void); /* as many as C promises */
static unsigned quick_exit_count;

WEAK int at_quick_exit(void (*function)(void)) {
  __LIBC_LOCK();
  const bool fits = quick_exit_count < sizeof quick_exits / sizeof *quick_exits;
  if (fits) quick_exits[quick_exit_count++] = function;
  __LIBC_UNLOCK();
  return !fits;
}

WEAK void quick_exit(int status) {
  if (wm_leave()) {
    while (quick_exit_count) quick_exits[--quick_exit_count]();
  }
  _exit(status);
}

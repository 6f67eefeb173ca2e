/* The installable client driver: all of warpmesh that is in a host program's address space.
 *
 * It knows nothing of OpenCL. It sends each call to the `warpmesh opencl` process, and does as it is told until that
 * gives the result; src/wire/protocol.rs lists the orders. If the platform has gone, every call fails with an error.
 *
 * A call has a connection to itself, so threads need no lock around it and a callback may make calls. */
#define _GNU_SOURCE
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "protocol.h"

_Static_assert(sizeof(void *) == sizeof(uint64_t), "the host must have 64-bit pointers");

enum { CL_OUT_OF_RESOURCES = -5, CL_INVALID_VALUE = -30 };

/* Enough for any OpenCL type. */
enum { ALIGNMENT = 128 };

typedef void (*function)(void);

struct request {
  uint64_t slot, process, arguments[MOST_ARGUMENTS];
};

struct connection {
  int socket;
  bool is_busy;
  struct connection *next;
};

static const function dispatch[SLOTS];

/* The handles of the platform and the devices. The loader expects a handle to point at the dispatch table's address. */
static const function *roots[1 + MOST_DEVICES];

/* The lock guards these three. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct connection *connections;
static uint64_t process;
static struct sockaddr_un platform = {.sun_family = AF_UNIX};

/* The kernel does the copying, so a bad pointer from the host program gives EFAULT and no crash. */
static bool transfer(int socket, bool is_sending, void *bytes, size_t count) {
  while (count > 0) {
    ssize_t done = is_sending ? send(socket, bytes, count, MSG_NOSIGNAL) : recv(socket, bytes, count, 0);
    if (done < 0 && errno == EINTR) continue;
    if (done == 0) errno = EPIPE;
    if (done <= 0) return false;
    bytes = (char *)bytes + done;
    count -= (size_t)done;
  }
  return true;
}

static bool answer(int socket, uint64_t word) { return transfer(socket, true, &word, sizeof word); }

/* Through the program's own stream, so that a kernel's text falls in order with the host's. */
static bool print(int socket, size_t count) {
  char piece[4096];
  for (size_t length; count > 0; count -= length) {
    length = count < sizeof piece ? count : sizeof piece;
    if (!transfer(socket, false, piece, length)) return false;
    fwrite(piece, 1, length, stdout);
  }
  fflush(stdout);
  return true;
}

static int32_t call(struct request *request, uint64_t *result);

/* Ends with the platform. A command that meets a bad pointer on this thread fails, and its callback is still due. */
static void *make_callbacks(void *unused) {
  uint64_t result;
  while (call(&(struct request){.slot = AWAIT_CALLBACKS}, &result) != CL_OUT_OF_RESOURCES) continue;
  return unused;
}

/* The thread takes none of the program's signals. */
static bool start_thread(void) {
  sigset_t all, usual;
  pthread_t thread;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &usual);
  bool has_started = pthread_create(&thread, NULL, make_callbacks, NULL) == 0;
  pthread_sigmask(SIG_SETMASK, &usual, NULL);
  return has_started && pthread_detach(thread) == 0;
}

static bool obey(int socket, uint64_t code, const uint64_t operands[OPERANDS]) {
  void *address = (void *)operands[0];
  switch (code) {
    case READ: return transfer(socket, true, address, operands[1]) && answer(socket, 0);
    case WRITE: return transfer(socket, false, address, operands[1]);
    case MEASURE: return answer(socket, strlen(address));
    case ALLOCATE: return answer(socket, posix_memalign(&address, ALIGNMENT, operands[0]) ? 0 : (uintptr_t)address);
    case FREE: free(address); return true;
    case PRINT: return print(socket, operands[0]);
    case LOCATE: return answer(socket, (uintptr_t)getcwd(NULL, 0));
    case START_THREAD: return answer(socket, start_thread());
    case CALL:
      /* Every callback takes at most four integers or pointers, which go in registers. */
      ((void (*)(uint64_t, uint64_t, uint64_t, uint64_t))operands[0])(operands[1], operands[2], operands[3],
                                                                      operands[4]);
      return true;
    default: return false;
  }
}

static bool converse(int socket, struct request *request, uint64_t *result) {
  uint64_t order[1 + OPERANDS];
  if (!transfer(socket, true, request, sizeof *request)) return false;
  while (transfer(socket, false, order, sizeof order)) {
    if (order[0] == RETURN) return *result = order[1], true;
    if (!obey(socket, order[0], order + 1)) break;
  }
  return false;
}

static void disconnect(struct connection *it) {
  if (it->socket >= 0) close(it->socket);
  *it = (struct connection){.socket = -1, .next = it->next};
}

/* Takes an idle connection, or makes one. The caller has the lock. */
static struct connection *take_connection(void) {
  struct connection *it = connections;
  while (it && it->is_busy) it = it->next;
  if (!it) {
    if (!(it = malloc(sizeof *it))) return NULL;
    *it = (struct connection){.socket = -1, .next = connections};
    connections = it;
  }
  if (it->socket < 0) {
    it->socket = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (TEMP_FAILURE_RETRY(connect(it->socket, (struct sockaddr *)&platform, sizeof platform)))
      return disconnect(it), NULL;
  }
  it->is_busy = true;
  return it;
}

/* The connection stays busy for good, and its end tells the platform that the process has gone. */
static bool introduce_process(void) {
  struct connection *lifeline = take_connection();
  struct request hello = {.slot = HELLO, .arguments = {(uintptr_t)dispatch, (uintptr_t)roots}};
  if (lifeline && !converse(lifeline->socket, &hello, &process)) disconnect(lifeline);
  return process != 0;
}

/* Returns 0, or the status for a call that could not be made. */
static int32_t call(struct request *request, uint64_t *result) {
  pthread_mutex_lock(&lock);
  struct connection *it = process || introduce_process() ? take_connection() : NULL;
  request->process = process;
  pthread_mutex_unlock(&lock);
  if (!it) return CL_OUT_OF_RESOURCES;

  int32_t status = converse(it->socket, request, result) ? 0 : errno == EFAULT ? CL_INVALID_VALUE : CL_OUT_OF_RESOURCES;
  pthread_mutex_lock(&lock);
  if (status) disconnect(it);
  it->is_busy = false;
  pthread_mutex_unlock(&lock);
  return status;
}

static int32_t for_status(struct request *request) {
  uint64_t result;
  int32_t status = call(request, &result);
  return status ? status : (int32_t)result;
}

static void *for_object(struct request *request, int32_t *status_out) {
  uint64_t result;
  int32_t status = call(request, &result);
  if (status && status_out) *status_out = status;
  return status ? NULL : (void *)result;
}

#include "dispatch.h"

static void before_fork(void) { pthread_mutex_lock(&lock); }
static void in_parent(void) { pthread_mutex_unlock(&lock); }

/* The child is a new process to the platform, and has none of its parent's objects. */
static void in_child(void) {
  for (struct connection *it = connections; it; it = it->next) disconnect(it);
  process = 0;
  pthread_mutex_unlock(&lock);
}

__attribute__((constructor)) static void set_up(void) {
  const char *path = getenv(SOCKET_VARIABLE);
  snprintf(platform.sun_path, sizeof platform.sun_path, "%s", path ? path : "/");
  for (size_t i = 0; i < sizeof roots / sizeof *roots; i++) roots[i] = dispatch;
  pthread_atfork(before_fork, in_parent, in_child);
}

/* Kernels that nobody has waited for still print, and still fault. */
__attribute__((destructor)) static void take_leave(void) {
  uint64_t result;
  if (process) call(&(struct request){.slot = GOODBYE}, &result);
}

/* The loader finds everything else through this. */
void *clGetExtensionFunctionAddress(const char *name) { return forward_clGetExtensionFunctionAddress((uintptr_t)name); }

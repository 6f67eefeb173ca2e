/* What a host program in C can do that PyOpenCL cannot: make mistakes, use threads, fork and crash. The argument names
 * the case. */
#define CL_TARGET_OPENCL_VERSION 120
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#include <CL/cl.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "check.h"

static const char *source =
    "#pragma OPENCL EXTENSION cl_intel_channels : enable\n"
    "channel int pipe_;\n"
    "kernel void count(global int *out, int step) { out[get_global_id(0)] = step * get_global_id(0); }\n"
    "kernel void fault(global int *out) { *(volatile global int *)4 = 1; }\n"
    "kernel void spin(volatile global int *out) { while (true) *out = 1; }\n"
    "kernel void send(global int *out) { write_channel_intel(pipe_, 42); }\n"
    "kernel void receive(global int *out) { *out = read_channel_intel(pipe_); }\n"
    "kernel void big(global int *out) { volatile int all[3000]; all[*out] = 1; }\n"
    "kernel void scratch(global int *out, local int *room) { *room = 1; }\n"
    "kernel void greet(global int *out) { printf(\"goodbye\\n\"); }\n"
    "kernel void chatter(global int *out) { printf(\"%2000000d\", 1); }\n";

enum { ITEMS = 96 };

static cl_device_id device;
static cl_context context;
static cl_program program;
static char heard[4096];
static sem_t done;

static void listen(const char *message, const void *details, size_t bytes, void *data) {
  snprintf(data, sizeof heard, "%s", message);
}

static void set_up(void) {
  sem_init(&done, 0, 0);
  OK(clGetDeviceIDs(NULL, CL_DEVICE_TYPE_GPU, 1, &device, NULL));
  context = MAKE(clCreateContext, NULL, 1, &device, listen, heard);
  program = MAKE(clCreateProgramWithSource, context, 1, &source, NULL);
  OK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
}

struct job {
  cl_command_queue queue;
  cl_kernel kernel;
  cl_mem out;
};

static struct job prepare(const char *name) {
  struct job it = {MAKE(clCreateCommandQueue, context, device, 0), MAKE(clCreateKernel, program, name),
                   MAKE(clCreateBuffer, context, 0, ITEMS * sizeof(int), NULL)};
  OK(clSetKernelArg(it.kernel, 0, sizeof it.out, &it.out));
  return it;
}

static cl_int start(struct job it, size_t items, const size_t *group, cl_event *event) {
  return clEnqueueNDRangeKernel(it.queue, it.kernel, 1, NULL, &items, group, 0, NULL, event);
}

static cl_int fetch(struct job it, size_t index, int *value) {
  return clEnqueueReadBuffer(it.queue, it.out, CL_TRUE, index * sizeof *value, sizeof *value, value, 0, NULL, NULL);
}

static void *count(void *argument) {
  struct job it = prepare("count");
  for (int step = (intptr_t)argument, end = step + 20, last; step < end; step++) {
    OK(clSetKernelArg(it.kernel, 1, sizeof step, &step));
    OK(start(it, ITEMS, NULL, NULL));
    OK(fetch(it, ITEMS - 1, &last));
    EQUAL(last, step * (ITEMS - 1));
  }
  return NULL;
}

static void mistakes(void) {
  struct job it = prepare("count");
  int value = 0;
  REFUSES(CL_DEVICE_NOT_FOUND, clCreateContextFromType, NULL, CL_DEVICE_TYPE_CPU, NULL, NULL);
  REFUSES(CL_INVALID_QUEUE_PROPERTIES, clCreateCommandQueue, context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  REFUSES(CL_INVALID_BUFFER_SIZE, clCreateBuffer, context, 0, SIZE_MAX, NULL);
  REFUSES(CL_INVALID_HOST_PTR, clCreateBuffer, context, 0, 4, &value);
  REFUSES(CL_INVALID_VALUE, clCreateBuffer, context, CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 4, NULL);
  REFUSES(CL_INVALID_VALUE, clCreateBuffer, context, CL_MEM_COPY_HOST_PTR, 4, (void *)8);
  REFUSES(CL_MISALIGNED_SUB_BUFFER_OFFSET, clCreateSubBuffer, it.out, 0, CL_BUFFER_CREATE_TYPE_REGION,
          &(cl_buffer_region){4, 4});
  REFUSES(CL_INVALID_VALUE, clCreateSubBuffer, it.out, 0, CL_BUFFER_CREATE_TYPE_REGION,
          &(cl_buffer_region){128, SIZE_MAX});
  REFUSES(CL_INVALID_KERNEL_NAME, clCreateKernel, program, "absent");
  REFUSES(CL_INVALID_BINARY, clCreateProgramWithBinary, context, 1, &device, (size_t[]){9},
          (const unsigned char **)&source, NULL);
  REFUSES(CL_INVALID_OPERATION, clCreateSampler, context, CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_NEAREST);
  REFUSES(CL_INVALID_OPERATION, clCreateImage, context, 0, &(cl_image_format){CL_R, CL_FLOAT},
          &(cl_image_desc){CL_MEM_OBJECT_IMAGE1D, 4}, NULL);
  cl_mem huge = MAKE(clCreateBuffer, context, 0, 1 << 30, NULL);
  REFUSES(CL_MEM_OBJECT_ALLOCATION_FAILURE, clCreateBuffer, context, 0, 1 << 30, NULL);
  OK(clReleaseMemObject(huge));
  EQUAL(clReleaseMemObject(huge), CL_INVALID_MEM_OBJECT);
  MAKE(clCreateBuffer, context, 0, 1 << 30, NULL);

  EQUAL(clGetDeviceInfo(device, CL_DEVICE_NAME, 2, &value, NULL), CL_INVALID_VALUE);
  EQUAL(clFinish((cl_command_queue)context), CL_INVALID_COMMAND_QUEUE);
  EQUAL(clBuildProgram(program, 0, NULL, NULL, NULL, NULL), CL_INVALID_OPERATION);
  EQUAL(start(it, ITEMS, NULL, NULL), CL_INVALID_KERNEL_ARGS);
  EQUAL(clSetKernelArg(it.kernel, 2, sizeof value, &value), CL_INVALID_ARG_INDEX);
  EQUAL(clSetKernelArg(it.kernel, 1, 2, &value), CL_INVALID_ARG_SIZE);
  EQUAL(clSetKernelArg(it.kernel, 0, sizeof huge, &huge), CL_INVALID_MEM_OBJECT);
  OK(clSetKernelArg(it.kernel, 1, sizeof value, &value));
  EQUAL(start(it, 0, NULL, NULL), CL_INVALID_GLOBAL_WORK_SIZE);
  EQUAL(start(it, (size_t)1 << 32, NULL, NULL), CL_INVALID_GLOBAL_WORK_SIZE);
  EQUAL(start(it, ITEMS, (size_t[]){64}, NULL), CL_INVALID_WORK_GROUP_SIZE);
  EQUAL(start(it, ITEMS, (size_t[]){0}, NULL), CL_INVALID_WORK_GROUP_SIZE);
  EQUAL(start(it, 512, (size_t[]){512}, NULL), CL_INVALID_WORK_ITEM_SIZE);
  EQUAL(fetch(it, ITEMS, &value), CL_INVALID_VALUE);
  EQUAL(fetch(it, 0, (int *)8), CL_INVALID_VALUE);
  EQUAL(clEnqueueCopyBuffer(it.queue, it.out, it.out, 0, 7, 8, 0, NULL, NULL), CL_MEM_COPY_OVERLAP);
  EQUAL(clEnqueueFillBuffer(it.queue, it.out, &value, 3, 0, 6, 0, NULL, NULL), CL_INVALID_VALUE);
  EQUAL(clEnqueueWaitForEvents(it.queue, 0, NULL), CL_INVALID_VALUE);
  const size_t corner[3] = {0}, word[3] = {4, 1, 1};
  EQUAL(clEnqueueReadBufferRect(it.queue, it.out, CL_TRUE, corner, corner, word, 8, 12, 0, 0, &value, 0, NULL, NULL),
        CL_INVALID_VALUE);
  EQUAL(clEnqueueUnmapMemObject(it.queue, it.out, &value, 0, NULL, NULL), CL_INVALID_VALUE);
  EQUAL(clEnqueueMarkerWithWaitList(it.queue, 1, NULL, NULL), CL_INVALID_EVENT_WAIT_LIST);

  EQUAL(start(prepare("big"), 1, NULL, NULL), CL_OUT_OF_RESOURCES);
  EQUAL(!strstr(heard, "private memory"), 0);
  struct job scratch = prepare("scratch");
  OK(clSetKernelArg(scratch.kernel, 1, 65537, NULL));
  EQUAL(start(scratch, 1, NULL, NULL), CL_OUT_OF_RESOURCES);
  OK(clSetKernelArg(scratch.kernel, 1, 65536, NULL));
  OK(start(scratch, 1, NULL, NULL));
  OK(clFinish(scratch.queue));
  count(NULL);
}

/* The failure reaches a read that names no event. Then the queue and the device work again. */
static void fault(void) {
  struct job it = prepare("fault");
  int value;
  cl_event event;
  OK(start(it, 1, NULL, &event));
  EQUAL(fetch(it, 0, &value), CL_OUT_OF_RESOURCES);
  EQUAL(!strstr(heard, "program.cl:4"), 0);
  EQUAL(clWaitForEvents(1, &event), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  OK(fetch(it, 0, &value));
  count(NULL);
}

static void *send_late(void *unused) {
  usleep(100000);
  OK(start(prepare("send"), 1, NULL, NULL));
  return count(unused);
}

static void threads(void) {
  pthread_t all[4];
  struct job it = prepare("receive");
  int value;
  for (intptr_t i = 0; i < 4; i++) pthread_create(&all[i], NULL, i ? count : send_late, (void *)(100 * i));
  OK(start(it, 1, NULL, NULL));
  OK(fetch(it, 0, &value));
  EQUAL(value, 42);
  for (int i = 0; i < 4; i++) pthread_join(all[i], NULL);
}

static int destroyed;

static void on_event(cl_event event, cl_int status, void *data) {
  cl_command_type type;
  OK(status);
  OK(clGetEventInfo(event, CL_EVENT_COMMAND_TYPE, sizeof type, &type, NULL));
  EQUAL(type, CL_COMMAND_READ_BUFFER);
  sem_post(data);
}

static void on_destruction(cl_mem buffer, void *digit) { destroyed = 10 * destroyed + (intptr_t)digit; }

static cl_int last_status;

static void on_end(cl_event event, cl_int status, void *data) {
  last_status = status;
  sem_post(data);
}

/* Waits for an event outside OpenCL, and returns its status. */
static cl_int called_back(cl_event event) {
  OK(clSetEventCallback(event, CL_COMPLETE, on_end, &done));
  sem_wait(&done);
  return last_status;
}

/* The host waits outside OpenCL, having let go of everything. */
static void callbacks(void) {
  struct job it = prepare("count");
  int step = 3, values[ITEMS];
  cl_event event;
  OK(clSetKernelArg(it.kernel, 1, sizeof step, &step));
  OK(start(it, ITEMS, NULL, NULL));
  OK(clEnqueueReadBuffer(it.queue, it.out, CL_FALSE, 0, sizeof values, values, 0, NULL, &event));
  for (intptr_t digit = 1; digit <= 2; digit++)
    OK(clSetMemObjectDestructorCallback(it.out, on_destruction, (void *)digit));
  OK(clReleaseMemObject(it.out) | clReleaseKernel(it.kernel) | clReleaseCommandQueue(it.queue));
  EQUAL(destroyed, 0);
  OK(clSetEventCallback(event, CL_COMPLETE, on_event, &done) | clReleaseEvent(event));
  sem_wait(&done);
  EQUAL(values[ITEMS - 1], 3 * (ITEMS - 1));
  EQUAL(destroyed, 21);

  /* This read is behind a kernel, so it is the callback thread that finds its pointer to be bad. */
  it = prepare("count");
  OK(clSetKernelArg(it.kernel, 1, sizeof step, &step));
  OK(start(it, ITEMS, NULL, NULL));
  OK(clEnqueueReadBuffer(it.queue, it.out, CL_FALSE, 0, sizeof values, (void *)8, 0, NULL, &event));
  EQUAL(called_back(event), CL_OUT_OF_RESOURCES);
}

/* The child dies with a kernel running, which must not hold the device. */
static void forks(void) {
  int status;
  if (fork() == 0) {
    EQUAL(clRetainContext(context), CL_INVALID_CONTEXT);
    set_up();
    count(NULL);
    OK(start(prepare("spin"), 256, NULL, NULL));
    raise(SIGKILL);
  }
  wait(&status);
  EQUAL(WIFSIGNALED(status), 1);
  count(NULL);
}

/* It exits with three kernels unfinished, of which one would wait for good. */
static void leaves(void) {
  struct job it = prepare("greet");
  OK(start(prepare("receive"), 1, NULL, NULL));
  OK(start(it, 1, NULL, NULL) | start(it, 1, NULL, NULL));
}

static void leaves_a_fault(void) { OK(start(prepare("fault"), 1, NULL, NULL)); }

static void crash(void) { count(NULL), raise(SIGKILL); }

static void run_alone(const char *name) {
  struct job it = prepare(name);
  OK(start(it, 1, NULL, NULL));
  puts("started"), fflush(stdout);
  EQUAL(clFinish(it.queue), CL_OUT_OF_RESOURCES);
}

static void spin(void) { run_alone("spin"); }
static void chatter(void) { run_alone("chatter"); }
static void deadlock(void) { run_alone("receive"); }

static void deadlock_with_callback(void) {
  cl_event event;
  OK(start(prepare("receive"), 1, NULL, &event));
  EQUAL(called_back(event), CL_OUT_OF_RESOURCES);
}

int main(int words, char **word) {
#define CASE(name) \
  if (!strcmp(word[1], #name)) return set_up(), name(), puts("passed") < 0
  CASE(mistakes);
  CASE(fault);
  CASE(threads);
  CASE(callbacks);
  CASE(forks);
  CASE(leaves);
  CASE(leaves_a_fault);
  CASE(chatter);
  CASE(crash);
  CASE(spin);
  CASE(deadlock);
  CASE(deadlock_with_callback);
  return 2;
}

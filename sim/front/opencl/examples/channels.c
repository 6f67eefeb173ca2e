/* Sends an array from one device to another over I/O channels, verifies it, and reports the bandwidth.
 *
 *   cc channels.c -lOpenCL -o channels
 *   warpmesh opencl --devices 2 -- ./channels channels.cl
 *
 * The kernels may also be those of Zohouri's benchmark of serial channels, which takes the same macros. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <getopt.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static const char usage[] =
    "usage: channels [OPTION]... KERNELS.cl | SENDER.bin RECEIVER.bin\n"
    "  --kib N         size of the array (64)\n"
    "  --iterations N  timed transfers, after one to warm up (1)\n"
    "  --pad N         floats before the array in each buffer (0)\n"
    "  --vec N         floats in a step: the macro VEC, which must be even (8)\n"
    "  --depth N       the macro DEPTH (16)\n"
    "  --ndr           define NDR, for ranges of work-items in place of one task\n"
    "  --legacy        define LEGACY, for the names that end in _altera\n";

enum { SENDER, RECEIVER, GROUP = 64 };

static int kib = 64, iterations = 1, pad, vec = 8, depth = 16, is_ndr, is_legacy;

#define FAIL(status, ...) (fprintf(stderr, "channels: " __VA_ARGS__), exit(status))

static cl_int status;

static void check(const char *what) {
  if (status != CL_SUCCESS) FAIL(1, "%s failed with status %d\n", what, status);
}

/* For functions that return a status, and for those that return an object. */
#define CALL(function, ...) (status = function(__VA_ARGS__), check(#function))
#define MAKE(function, ...)                            \
  ({                                                   \
    __auto_type made = function(__VA_ARGS__, &status); \
    check(#function);                                  \
    made;                                              \
  })

static void read_options(int count, char **words) {
  static const struct option options[] = {
      {"kib", required_argument, NULL, 0},    {"iterations", required_argument, NULL, 0},
      {"pad", required_argument, NULL, 0},    {"vec", required_argument, NULL, 0},
      {"depth", required_argument, NULL, 0},  {"ndr", no_argument, &is_ndr, 1},
      {"legacy", no_argument, &is_legacy, 1}, {0},
  };
  int *const numbers[] = {&kib, &iterations, &pad, &vec, &depth};
  for (int index, found; (found = getopt_long(count, words, "", options, &index)) != -1;) {
    if (found == '?') FAIL(2, "%s", usage);
    if (!options[index].has_arg) continue;
    char *end;
    long value = strtol(optarg, &end, 10), least = numbers[index] != &pad && numbers[index] != &depth;
    if (end == optarg || *end || value < least || value > 1 << 19)
      FAIL(2, "--%s is from %ld to %d, not `%s`\n", options[index].name, least, 1 << 19, optarg);
    *numbers[index] = (int)value;
  }
  if (count - optind < 1 || count - optind > 2) FAIL(2, "%s", usage);
  if (vec % 2) FAIL(2, "--vec must be even, not %d\n", vec);
}

static char *read_file(const char *path, size_t *bytes) {
  FILE *file = fopen(path, "rb");
  long length = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
  char *text = length > 0 ? malloc(length) : NULL;
  if (!text || fseek(file, 0, SEEK_SET) || fread(text, length, 1, file) != 1) FAIL(2, "cannot read %s\n", path);
  fclose(file);
  *bytes = length;
  return text;
}

/* The one kernel that a file has for a side. */
static cl_kernel load(cl_context context, cl_device_id device, int side, const char *path, bool is_binary) {
  size_t bytes;
  const char *text = read_file(path, &bytes);
  cl_program program =
      is_binary ? MAKE(clCreateProgramWithBinary, context, 1, &device, &bytes, (const unsigned char **)&text, NULL)
                : MAKE(clCreateProgramWithSource, context, 1, &text, &bytes);
  free((void *)text);
  char options[128], log[1 << 16] = "";
  snprintf(options, sizeof options, "-DFPGA_%d -DVEC=%d -DDEPTH=%d%s%s", side + 1, vec, depth, is_ndr ? " -DNDR" : "",
           is_legacy ? " -DLEGACY" : "");
  if (clBuildProgram(program, 1, &device, options, NULL, NULL) != CL_SUCCESS) {
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
    FAIL(2, "%s does not build:\n%s", path, log);
  }
  cl_kernel kernel;
  CALL(clCreateKernelsInProgram, program, 1, &kernel, NULL);
  CALL(clReleaseProgram, program);
  return kernel;
}

static cl_ulong time_of(cl_event event, cl_profiling_info moment) {
  cl_ulong nanoseconds;
  CALL(clGetEventProfilingInfo, event, moment, sizeof nanoseconds, &nanoseconds, NULL);
  return nanoseconds;
}

/* Returns the nanoseconds from the sender's start to the receiver's end. */
static cl_ulong transfer(cl_command_queue queues[2], cl_kernel kernels[2], size_t floats) {
  cl_event events[2];
  size_t items = floats / vec, group = GROUP;
  for (int side = SENDER; side <= RECEIVER; side++) {
    if (is_ndr)
      CALL(clEnqueueNDRangeKernel, queues[side], kernels[side], 1, NULL, &items, &group, 0, NULL, &events[side]);
    else
      CALL(clEnqueueTask, queues[side], kernels[side], 0, NULL, &events[side]);
  }
  /* The sender runs without a flush. */
  CALL(clFinish, queues[RECEIVER]);
  CALL(clWaitForEvents, 2, events);
  cl_ulong span =
      time_of(events[RECEIVER], CL_PROFILING_COMMAND_END) - time_of(events[SENDER], CL_PROFILING_COMMAND_START);
  for (int side = SENDER; side <= RECEIVER; side++) CALL(clReleaseEvent, events[side]);
  return span;
}

int main(int count, char **words) {
  read_options(count, words);
  cl_context context = MAKE(clCreateContextFromType, NULL, CL_DEVICE_TYPE_ALL, NULL, NULL);
  cl_device_id devices[64];
  size_t list_bytes;
  CALL(clGetContextInfo, context, CL_CONTEXT_DEVICES, sizeof devices, devices, &list_bytes);
  if (list_bytes < 2 * sizeof *devices)
    FAIL(2, "this needs two devices: warpmesh opencl --devices 2 -- %s ...\n", words[0]);

  /* Whole groups of whole steps. */
  size_t unit = (size_t)vec * GROUP, floats = ((size_t)kib * 1024 / sizeof(float) + unit - 1) / unit * unit;
  size_t all = pad + floats, bytes = floats * sizeof(float);
  float *sent = malloc(all * sizeof(float)), *received = calloc(all, sizeof(float));
  if (!sent || !received) FAIL(2, "out of memory\n");
  for (size_t i = 0; i < all; i++) sent[i] = 1000.0f * rand() / RAND_MAX;

  cl_command_queue queues[2];
  cl_kernel kernels[2];
  cl_mem buffers[2];
  for (int side = SENDER; side <= RECEIVER; side++) {
    bool is_binary = count - optind == 2;
    queues[side] = MAKE(clCreateCommandQueue, context, devices[side], CL_QUEUE_PROFILING_ENABLE);
    kernels[side] = load(context, devices[side], side, words[optind + (is_binary ? side : 0)], is_binary);
    cl_mem_flags flags = CL_MEM_COPY_HOST_PTR | (side == SENDER ? CL_MEM_READ_ONLY : CL_MEM_WRITE_ONLY);
    buffers[side] = MAKE(clCreateBuffer, context, flags, all * sizeof(float), side == SENDER ? sent : received);
    CALL(clSetKernelArg, kernels[side], 0, sizeof(cl_mem), &buffers[side]);
    CALL(clSetKernelArg, kernels[side], 1, sizeof pad, &pad);
    if (!is_ndr) CALL(clSetKernelArg, kernels[side], 2, sizeof(cl_long), &(cl_long){floats});
  }

  transfer(queues, kernels, floats);
  CALL(clEnqueueWriteBuffer, queues[RECEIVER], buffers[RECEIVER], CL_TRUE, 0, all * sizeof(float), received, 0, NULL,
       NULL);
  struct timespec start, end;
  cl_ulong nanoseconds = 0;
  clock_gettime(CLOCK_MONOTONIC, &start);
  for (int i = 0; i < iterations; i++) nanoseconds += transfer(queues, kernels, floats);
  clock_gettime(CLOCK_MONOTONIC, &end);

  CALL(clEnqueueReadBuffer, queues[RECEIVER], buffers[RECEIVER], CL_TRUE, 0, all * sizeof(float), received, 0, NULL,
       NULL);
  for (size_t i = 0; i < all; i++) {
    float expected = i < (size_t)pad ? 0 : sent[i];
    if (received[i] != expected) FAIL(1, "element %zu is %g, and should be %g\n", i, received[i], expected);
  }

  cl_uint megahertz;
  CALL(clGetDeviceInfo, devices[SENDER], CL_DEVICE_MAX_CLOCK_FREQUENCY, sizeof megahertz, &megahertz, NULL);
  double cycles = nanoseconds * 1e-3 * megahertz / iterations;
  double seconds = (end.tv_sec - start.tv_sec + 1e-9 * (end.tv_nsec - start.tv_nsec)) / iterations;
  printf("verified %zu bytes\n", bytes);
  printf("%.0f cycles for each transfer\n", cycles);
  printf("%.3f bytes per cycle over the channels, and %.3f in memory\n", bytes / cycles, 2 * bytes / cycles);
  printf("%.2f MB/s on the host's clock\n", 1e-6 * bytes / seconds);
  return 0;
}

/* Runs routines of the unmodified CLBlast library, and compares each whole output buffer with plain loops. The operands
 * are small integers, so every order of summation gives the same bits.
 *
 *   clblast direct | default | local VWN | registers VWN | shuffles VWN   [MxNxK]
 *   clblast vectors
 *
 * With a size it does one plain product, as a benchmark. */
#define CL_TARGET_OPENCL_VERSION 120
#include <clblast_c.h>
#include <stdbool.h>
#include <string.h>

#include "check.h"

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;

/* Values start at OFFSET, in lines that lie `leading` apart. */
enum { OFFSET = 3 };

struct matrix {
  size_t leading, floats;
  bool is_row_major;
  float *values;
  cl_mem buffer;
};

static struct matrix make(size_t rows, size_t columns, bool is_row_major, size_t padding) {
  struct matrix it = {.leading = (is_row_major ? columns : rows) + padding, .is_row_major = is_row_major};
  it.floats = OFFSET + it.leading * (is_row_major ? rows : columns);
  it.values = malloc(it.floats * sizeof(float));
  for (size_t i = 0; i < it.floats; i++) it.values[i] = rand() % 17 - 8;
  it.buffer = MAKE(clCreateBuffer, context, CL_MEM_COPY_HOST_PTR, it.floats * sizeof(float), it.values);
  return it;
}

static float *at(struct matrix it, size_t row, size_t column) {
  return it.values + OFFSET + (it.is_row_major ? row * it.leading + column : column * it.leading + row);
}

/* A column whose elements lie `leading` apart. */
static struct matrix vector(size_t length, size_t stride) { return make(length, 1, true, stride - 1); }

static void compare(struct matrix it) {
  float *found = malloc(it.floats * sizeof(float));
  OK(clEnqueueReadBuffer(queue, it.buffer, CL_TRUE, 0, it.floats * sizeof(float), found, 0, NULL, NULL));
  for (size_t i = 0; i < it.floats; i++) EQUAL(found[i], it.values[i]);
  free(found);
}

static void multiply(struct matrix a, struct matrix b, struct matrix c, size_t m, size_t n, size_t k, float alpha,
                     float beta) {
  for (size_t i = 0; i < m; i++)
    for (size_t j = 0; j < n; j++) {
      float sum = 0;
      for (size_t l = 0; l < k; l++) sum += *at(a, i, l) * *at(b, l, j);
      *at(c, i, j) = alpha * sum + beta * *at(c, i, j);
    }
}

static CLBlastLayout layout(bool is_row_major) { return is_row_major ? CLBlastLayoutRowMajor : CLBlastLayoutColMajor; }
static CLBlastTranspose transpose(bool is_so) { return is_so ? CLBlastTransposeYes : CLBlastTransposeNo; }

/* The bits of `form` say whether A is transposed, whether B is, and whether the layout is row-major. */
static void gemm(size_t m, size_t n, size_t k, int form, float alpha, float beta, size_t padding) {
  bool turns_a = form & 1, turns_b = form & 2, by_rows = form & 4;
  struct matrix a = make(m, k, by_rows != turns_a, padding), b = make(k, n, by_rows != turns_b, padding);
  struct matrix c = make(m, n, by_rows, padding);
  OK(CLBlastSgemm(layout(by_rows), transpose(turns_a), transpose(turns_b), m, n, k, alpha, a.buffer, OFFSET, a.leading,
                  b.buffer, OFFSET, b.leading, beta, c.buffer, OFFSET, c.leading, &queue, NULL));
  multiply(a, b, c, m, n, k, alpha, beta);
  compare(c);
}

static void vectors(size_t m, size_t n, size_t stride) {
  struct matrix x = vector(n, stride), y = vector(n, stride), dot = vector(1, 1);
  OK(CLBlastSaxpy(n, -1.5f, x.buffer, OFFSET, stride, y.buffer, OFFSET, stride, &queue, NULL));
  OK(CLBlastSdot(n, dot.buffer, OFFSET, x.buffer, OFFSET, stride, y.buffer, OFFSET, stride, &queue, NULL));
  *at(dot, 0, 0) = 0;
  for (size_t i = 0; i < n; i++) *at(dot, 0, 0) += *at(x, i, 0) * (*at(y, i, 0) += -1.5f * *at(x, i, 0));
  compare(y);
  compare(dot);

  for (int form = 0; form < 4; form++) {
    bool turns = form & 1, by_rows = form & 2;
    struct matrix a = make(m, n, by_rows != turns, stride - 1), z = vector(m, stride);
    OK(CLBlastSgemv(layout(by_rows), transpose(turns), turns ? n : m, turns ? m : n, 2, a.buffer, OFFSET, a.leading,
                    x.buffer, OFFSET, stride, -0.5f, z.buffer, OFFSET, stride, &queue, NULL));
    multiply(a, x, z, m, 1, n, 2, -0.5f);
    compare(z);
  }
}

static void choose_parameters(const char *set, size_t vwn) {
  if (!strcmp(set, "direct")) return;
  OK(CLBlastOverrideParameters(device, "GemmRoutine", CLBlastPrecisionSingle, 1,
                               (const char *[]){"XGEMM_MIN_INDIRECT_SIZE"}, (size_t[]){0}));
  if (!strcmp(set, "default")) return;
  size_t is_local = !strcmp(set, "local"), ndim = strcmp(set, "shuffles") ? 4 : 8;
  const char *names[] = {"GEMMK", "KREG", "KWG", "KWI", "MDIMA", "MDIMC", "NDIMB", "NDIMC",
                         "MWG",   "NWG",  "SA",  "SB",  "STRM",  "STRN",  "VWM",   "VWN"};
  size_t values[] = {!is_local,
                     is_local ? 1 : vwn,
                     is_local ? 16 : 1,
                     is_local ? 2 : 1,
                     8,
                     8,
                     ndim,
                     ndim,
                     64,
                     64,
                     is_local,
                     is_local,
                     0,
                     0,
                     2,
                     vwn};
  OK(CLBlastOverrideParameters(device, "Xgemm", CLBlastPrecisionSingle, 16, names, values));
}

int main(int count, char **words) {
  OK(clGetDeviceIDs(NULL, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
  context = MAKE(clCreateContext, NULL, 1, &device, NULL, NULL);
  queue = MAKE(clCreateCommandQueue, context, device, 0);
  if (!strcmp(words[1], "vectors")) {
    vectors(1, 1, 1), vectors(37, 301, 2), vectors(64, 512, 1);
    return puts("exact") < 0;
  }

  choose_parameters(words[1], count > 2 ? strtoul(words[2], NULL, 10) : 0);
  size_t m, n, k;
  if (sscanf(words[count - 1], "%zux%zux%zu", &m, &n, &k) == 3) {
    gemm(m, n, k, 0, 1, 0, 0);
  } else {
    gemm(64, 64, 64, 0, 1, 0, 0);
    gemm(70, 50, 33, 5, 0.5f, -2, 3);
    gemm(1, 5, 2, 2, -3, 1, 1);
    for (int form = 0; form < 8; form++) gemm(19 + form, 23 - form, 7, form, 2, 0.25f, form % 3);
  }
  return puts("exact") < 0;
}

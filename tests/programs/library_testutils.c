// Gemmini's test utilities give known values, and agree with the unit.
// machine: gemmini-int8 dim=2 rv64
// machine: virgo-fp32 dim=2 cores=1
// machine: virgo-fp16 dim=2 rv64
// machine: virgo-fp32 dim=2 element=bf16 rv64
#include "elements.h"
#include "include/gemmini_testutils.h"

static elem_t a[DIM][DIM], b[DIM][DIM], d[DIM][DIM], c[DIM][DIM], from_unit[DIM][DIM];
static full_t wide[DIM][DIM], wider[DIM][DIM];

static void show(const char *name) {
  printf("%s: %d %d %d %d\n", name, integer(c[0][0]), integer(c[0][1]), integer(c[1][0]), integer(c[1][1]));
}

// All three widths of one product: the second adds the product to the first, so half of it is A B + D / 2.
#define PRODUCTS(suffix)                  \
  matmul_short##suffix(a, b, d, c);       \
  show("short" #suffix);                  \
  matmul##suffix(a, b, d, wide);          \
  matmul_full##suffix(a, b, wide, wider); \
  matshift(wider, c, 1);                  \
  show("full" #suffix)

int main(void) {
  const uint64_t start = read_cycles();
  for (int i = 0; i < 4; i++) {
    a[i / 2][i % 2] = element(i + 1), b[i / 2][i % 2] = element(i * i - 3), d[i / 2][i % 2] = element(2 * i);
  }
  PRODUCTS();
  PRODUCTS(_A_transposed);
  PRODUCTS(_B_transposed);
  PRODUCTS(_AB_transposed);
  matmul(a, b, d, wide);
  matadd(wider, wide, wide);
  matscale(wider, c, -0.5f);
  show("scaled");
  matrelu(c, c);
  show("relu");

  matscale(wide, c, ACC_SCALE_IDENTITY);
  tiled_matmul_auto(DIM, DIM, DIM, a[0], b[0], d, from_unit, DIM, DIM, DIM, DIM, 1, 1, 1, NO_ACTIVATION, 1, 0, false,
                    false, false, false, true, 0, WS);
  for (int turn = 0; turn < 2; turn++, transpose(c, c)) {
    printf("%d %d %d %d\n", is_equal(c, from_unit), is_equal_transposed(c, from_unit),
           MAT_IS_EQUAL(DIM, DIM, c, from_unit), MAT_IS_EQUAL(1, 1, c, from_unit));
  }
  static elem_t zeros[DIM][DIM];
  static acc_t no_sums[DIM][DIM];
  printMatrix(zeros);
  printMatrixAcc(no_sums);
  assert(read_cycles() > start);
}

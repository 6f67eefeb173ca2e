/* C is cut into tiles that fit in half the accumulator, and each tile's dot products into slices whose operands fit in
 * half the scratchpad. A slice is one LOOP_WS command. Neighbours use opposite halves, so the unit loads the next slice
 * and stores the last tile while it multiplies. */
#include "warpmesh.h"

#include "warpmesh_registers.h"

#define PUT(field, value) WARPMESH_PUT(field, value)
#define IDENTITY(unit, field) WARPMESH_GET(IDENTITY_##field, (unit)->identity)
#define COMMAND(unit, name, rs1, rs2) warpmesh_command(unit, WARPMESH_COMMAND_##name, rs1, rs2)

/* One each to store, to multiply and to load. So few never fill the command queue, which would stall the host's bus. */
enum { LOOPS_IN_FLIGHT = 3 };

static uint32_t read_mapped(void *base, uint32_t offset) { return ((volatile uint32_t *)base)[offset / 4]; }

static void write_mapped(void *base, uint32_t offset, uint32_t value) {
  ((volatile uint32_t *)base)[offset / 4] = value;
}

warpmesh_bus_t warpmesh_mapped_bus(void *base) {
  return (warpmesh_bus_t){read_mapped, write_mapped, 0, base};
}

static uint32_t get(const warpmesh_t *unit, uint32_t offset) { return unit->bus.read(unit->bus.context, offset); }

static void set(const warpmesh_t *unit, uint32_t offset, uint64_t value) {
  unit->bus.write(unit->bus.context, offset, (uint32_t)value);
}

void warpmesh_command(const warpmesh_t *unit, uint32_t number, uint64_t rs1, uint64_t rs2) {
  set(unit, WARPMESH_REGISTER_RS1_LOW, rs1);
  set(unit, WARPMESH_REGISTER_RS1_HIGH, rs1 >> 32);
  set(unit, WARPMESH_REGISTER_RS2_LOW, rs2);
  set(unit, WARPMESH_REGISTER_RS2_HIGH, rs2 >> 32);
  set(unit, WARPMESH_REGISTER_INST, PUT(INSTRUCTION_OPCODE, number));
}

void warpmesh_mask_irq(const warpmesh_t *unit) { set(unit, WARPMESH_REGISTER_INTERRUPTS, 0); }

int warpmesh_open(warpmesh_t *unit, warpmesh_bus_t bus) {
  static const uint8_t element_bytes[] = WARPMESH_ELEMENT_BYTES;
  /* A compiler may copy a whole structure with `memcpy`. */
  unit->bus.read = bus.read;
  unit->bus.write = bus.write;
  unit->bus.wait = bus.wait;
  unit->bus.context = bus.context;
  unit->identity = get(unit, WARPMESH_REGISTER_IDENTITY);
  /* An address where nothing answers usually reads as one of these. */
  if (unit->identity == 0 || unit->identity == UINT32_MAX) return WARPMESH_NO_UNIT;
  unit->dim = UINT32_C(1) << IDENTITY(unit, DIM_LOG);
  unit->element = IDENTITY(unit, ELEMENT);
  unit->element_bytes = element_bytes[unit->element];
  warpmesh_mask_irq(unit);
  set(unit, WARPMESH_REGISTER_ERROR, 0);
  return WARPMESH_OK;
}

int warpmesh_wait(const warpmesh_t *unit) {
  bool is_patient = true;
  while (is_patient && get(unit, WARPMESH_REGISTER_BUSY)) {
    if (!unit->bus.wait) continue;
    set(unit, WARPMESH_REGISTER_INTERRUPTS, PUT(INTERRUPTS_DONE, 1));
    is_patient = unit->bus.wait(unit->bus.context, true);
    warpmesh_mask_irq(unit);
  }
  if (!is_patient) return WARPMESH_GAVE_UP;
  const uint32_t cause = WARPMESH_GET(ERROR_CAUSE, get(unit, WARPMESH_REGISTER_ERROR));
  if (cause) set(unit, WARPMESH_REGISTER_ERROR, 0);
  return (int)cause;
}

/* A matrix in memory. Its rows and columns are those of the product, even if it is stored transposed. */
typedef struct {
  uint32_t address, stride, bytes;
  bool is_transposed;
} matrix_t;

static uint32_t address_of(const matrix_t *x, uint32_t row, uint32_t column) {
  return x->address + (x->is_transposed ? column * x->stride + row : row * x->stride + column) * x->bytes;
}

/* Fills in a missing stride, and returns whether the matrix is sound and ends within the address space. */
static bool settle(matrix_t *x, uint32_t rows, uint32_t columns) {
  const uint64_t lines = x->is_transposed ? columns : rows, length = x->is_transposed ? rows : columns;
  if (!x->stride) x->stride = (uint32_t)length;
  if (!x->address || !lines || !length || x->stride < length) return false;
  return (lines - 1) * x->stride + length <= (0 - x->address) / x->bytes;
}

/* A product that has been checked and tiled. */
typedef struct {
  matrix_t a, b, c, d;
  uint32_t height, width, depth; /* of the largest slice, in elements */
} plan_t;

/* The bits of the store scale. Comparing it as a float would need a library on a processor that has no FPU. */
static uint32_t scale_bits(const warpmesh_gemm_t *gemm) {
  union {
    float value;
    uint32_t bits;
  } scale;
  scale.value = gemm->scale;
  return scale.bits << 1 ? scale.bits : WARPMESH_BINARY32_ONE;
}

static int check_options(const warpmesh_t *unit, const warpmesh_gemm_t *gemm) {
  const bool scales = scale_bits(gemm) != WARPMESH_BINARY32_ONE;
  if (gemm->full_c && (scales || gemm->relu)) return WARPMESH_BAD_OPTIONS;
  if (scales && !IDENTITY(unit, STORE_SCALE)) return WARPMESH_BAD_OPTIONS;
  if (gemm->full_c && !IDENTITY(unit, FULL_WIDTH_STORE)) return WARPMESH_CAUSE_NO_FULL_WIDTH_STORE;
  if ((gemm->transpose_a || gemm->transpose_b) && !IDENTITY(unit, TRANSPOSES)) return WARPMESH_CAUSE_NO_TRANSPOSER;
  return gemm->transpose_a && gemm->transpose_b ? WARPMESH_CAUSE_TRANSPOSE_PAIR : WARPMESH_OK;
}

static bool place(const warpmesh_t *unit, const warpmesh_gemm_t *gemm, plan_t *plan) {
  const uint32_t bytes = unit->element_bytes;
  plan->a = (matrix_t){gemm->a, gemm->a_stride, bytes, gemm->transpose_a};
  plan->b = (matrix_t){gemm->b, gemm->b_stride, bytes, gemm->transpose_b};
  plan->c = (matrix_t){gemm->c, gemm->c_stride, gemm->full_c ? WARPMESH_SUM_BYTES : bytes, false};
  plan->d = (matrix_t){gemm->d, gemm->d_stride, WARPMESH_SUM_BYTES, false};
  if (gemm->d && !settle(&plan->d, gemm->d_is_one_row ? 1 : gemm->m, gemm->n)) return false;
  if (gemm->d_is_one_row) plan->d.stride = 0;
  return settle(&plan->a, gemm->m, gemm->k) && settle(&plan->b, gemm->k, gemm->n) && settle(&plan->c, gemm->m, gemm->n);
}

static uint32_t min(uint32_t a, uint32_t b) { return a < b ? a : b; }

static uint32_t blocks(const warpmesh_t *unit, uint32_t elements) { return (elements - 1) / unit->dim + 1; }

/* Rows or columns missing from the last block. */
static uint32_t padding(const warpmesh_t *unit, uint32_t elements) { return (0 - elements) % unit->dim; }

/* Square tiles need the least loading for their work, so the sides grow in turn while they fit and C has more. */
static void tile(const warpmesh_t *unit, const warpmesh_gemm_t *gemm, plan_t *plan) {
  const uint32_t half_kib = 512, block = unit->dim * unit->dim;
  const uint32_t operand_room = (half_kib << IDENTITY(unit, SCRATCHPAD_LOG)) / (block * unit->element_bytes);
  const uint32_t sum_room = (half_kib << IDENTITY(unit, ACCUMULATOR_LOG)) / (block * WARPMESH_SUM_BYTES);
  uint32_t height = 1, width = 1, before;
  do {
    before = height + width;
    if (height < blocks(unit, gemm->m) && (height + 1) * width <= sum_room && height + width < operand_room) height++;
    if (width < blocks(unit, gemm->n) && height * (width + 1) <= sum_room && height + width < operand_room) width++;
  } while (height + width > before);
  plan->height = height * unit->dim;
  plan->width = width * unit->dim;
  plan->depth = operand_room / (height + width) * unit->dim;
}

/* Sets up the array, the stores, and load states 0, 1 and 2 for A, B and D. */
static void configure(const warpmesh_t *unit, const warpmesh_gemm_t *gemm, const plan_t *plan) {
  static const uint32_t no_scale[] = WARPMESH_ELEMENT_IDENTITY_SCALES;
  const matrix_t *const loaded[] = {&plan->a, &plan->b, &plan->d};

  COMMAND(unit, CONFIG,
          PUT(CONFIG_KIND, WARPMESH_CONFIG_EXECUTE) | PUT(CONFIG_EXECUTE_WEIGHT_STATIONARY, 1) |
              PUT(CONFIG_EXECUTE_TRANSPOSE_A, gemm->transpose_a) | PUT(CONFIG_EXECUTE_TRANSPOSE_B, gemm->transpose_b) |
              PUT(CONFIG_EXECUTE_A_STEP, 1),
          PUT(CONFIG_EXECUTE_C_STEP, 1));
  COMMAND(unit, CONFIG,
          PUT(CONFIG_KIND, WARPMESH_CONFIG_STORE) |
              PUT(CONFIG_STORE_ACTIVATION, gemm->relu ? WARPMESH_ACTIVATION_RELU : 0),
          PUT(CONFIG_STORE_STRIDE, plan->c.stride * plan->c.bytes) | PUT(CONFIG_STORE_SCALE, scale_bits(gemm)));
  for (uint32_t state = 0; state < 3; state++) {
    COMMAND(unit, CONFIG,
            PUT(CONFIG_KIND, WARPMESH_CONFIG_LOAD) | PUT(CONFIG_LOAD_STATE, state) |
                PUT(CONFIG_LOAD_BLOCK_STEP, unit->dim) | PUT(CONFIG_LOAD_SCALE, no_scale[unit->element]),
            PUT(CONFIG_LOAD_STRIDE, loaded[state]->stride * loaded[state]->bytes));
  }
}

/* The terms from `from` on of the dot products of a rectangle of C, and the half of the scratchpad, 1 or 2, to use. */
typedef struct {
  uint32_t row, rows, column, columns, from, terms, half;
} slice_t;

static void issue(const warpmesh_t *unit, const warpmesh_gemm_t *gemm, const plan_t *plan, const slice_t *s) {
  const bool loads_d = gemm->d && s->from == 0, stores_c = s->from + s->terms == gemm->k;
  COMMAND(unit, LOOP_WS_CONFIG_BOUNDS,
          PUT(LOOP_BOUNDS_PAD_I, padding(unit, s->rows)) | PUT(LOOP_BOUNDS_PAD_J, padding(unit, s->columns)) |
              PUT(LOOP_BOUNDS_PAD_K, padding(unit, s->terms)),
          PUT(LOOP_BOUNDS_I, blocks(unit, s->rows)) | PUT(LOOP_BOUNDS_J, blocks(unit, s->columns)) |
              PUT(LOOP_BOUNDS_K, blocks(unit, s->terms)));
  COMMAND(unit, LOOP_WS_CONFIG_ADDRS_AB, address_of(&plan->a, s->row, s->from),
          address_of(&plan->b, s->from, s->column));
  COMMAND(unit, LOOP_WS_CONFIG_ADDRS_DC, loads_d ? address_of(&plan->d, s->row, s->column) : 0,
          stores_c ? address_of(&plan->c, s->row, s->column) : 0);
  COMMAND(unit, LOOP_WS_CONFIG_STRIDES_AB, plan->a.stride, plan->b.stride);
  COMMAND(unit, LOOP_WS_CONFIG_STRIDES_DC, plan->d.stride, plan->c.stride);
  COMMAND(unit, LOOP_WS,
          PUT(LOOP_WS_ACCUMULATE, loads_d || s->from) | PUT(LOOP_WS_FULL_C, gemm->full_c) |
              PUT(LOOP_WS_A_ID, s->half) | PUT(LOOP_WS_B_ID, s->half),
          PUT(LOOP_WS_TRANSPOSE_A, gemm->transpose_a) | PUT(LOOP_WS_TRANSPOSE_B, gemm->transpose_b));
}

static bool wait_for_room(const warpmesh_t *unit) {
  while (get(unit, WARPMESH_REGISTER_OCCUPANCY) >= LOOPS_IN_FLIGHT) {
    if (unit->bus.wait && !unit->bus.wait(unit->bus.context, false)) return false;
  }
  return true;
}

int warpmesh_gemm_start(const warpmesh_t *unit, const warpmesh_gemm_t *gemm) {
  plan_t plan;
  const int status = check_options(unit, gemm);
  if (status) return status;
  if (!place(unit, gemm, &plan)) return WARPMESH_BAD_MATRIX;
  tile(unit, gemm, &plan);
  configure(unit, gemm, &plan);

  slice_t s;
  s.half = 1;
  for (s.row = 0; s.row < gemm->m; s.row += s.rows) {
    s.rows = min(plan.height, gemm->m - s.row);
    for (s.column = 0; s.column < gemm->n; s.column += s.columns) {
      s.columns = min(plan.width, gemm->n - s.column);
      for (s.from = 0; s.from < gemm->k; s.from += s.terms, s.half = 3 - s.half) {
        s.terms = min(plan.depth, gemm->k - s.from);
        if (!wait_for_room(unit)) return WARPMESH_ABANDONED;
        issue(unit, gemm, &plan, &s);
      }
    }
  }
  return WARPMESH_OK;
}

int warpmesh_gemm(const warpmesh_t *unit, const warpmesh_gemm_t *gemm) {
  const int status = warpmesh_gemm_start(unit, gemm);
  return status ? status : warpmesh_wait(unit);
}

const char *warpmesh_message(int status) {
  switch (status) {
    case WARPMESH_OK: return "success";
    case WARPMESH_NO_UNIT: return "no unit answers on this bus";
    case WARPMESH_BAD_MATRIX: return "a matrix is empty, is at address 0, has too short a stride, or ends past 4 GiB";
    case WARPMESH_BAD_OPTIONS: return "`full_c` rules out `scale` and `relu`, and `scale` needs a unit that has it";
    case WARPMESH_GAVE_UP: return "the unit was still busy when the wait was given up";
    case WARPMESH_ABANDONED: return "the product was abandoned before all of it was issued, so C is incomplete";
#define CASE(cause, message) \
  case cause: return message;
      WARPMESH_EACH_CAUSE(CASE)
    default: return "an unknown status";
  }
}

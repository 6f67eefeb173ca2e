/* The driver. The tiler cuts a product into loops, and this issues them. */
#include "warpmesh.h"

#include "tile_walk.h"
#include "tiler.h"
#include "warpmesh_registers.h"

#define PUT(field, value) WARPMESH_PUT(field, value)
#define IDENTITY(unit, field) WARPMESH_GET(IDENTITY_##field, (unit)->identity)
#define COMMAND(unit, name, rs1, rs2) send(unit, WARPMESH_COMMAND_##name, rs1, rs2)

/* One each to store, to multiply and to load. */
enum { LOOPS_IN_FLIGHT = 3 };

/* The commands that `configure`, `issue` and `restore_loops` send. */
enum { CONFIGURE_COMMANDS = 5, LOOP_COMMANDS = 7, RESTORE_COMMANDS = 3 };

/* The unit's cycles in which a host writes the 35 words of a loop, roughly. */
enum { LOOP_CYCLES = 256 };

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

/* Polls a register until it is within these bounds, and returns false if that is given up. */
static bool poll_until(const warpmesh_t *unit, uint32_t offset, uint32_t least, uint32_t most) {
  for (uint32_t value; (value = get(unit, offset)) < least || value > most;) {
    if (unit->bus.wait && !unit->bus.wait(unit->bus.context, false)) return false;
  }
  return true;
}

static bool wait_for_places(const warpmesh_t *unit, uint32_t commands) {
  return poll_until(unit, WARPMESH_REGISTER_FREE, commands, UINT32_MAX);
}

/* The command must have a place, or else it would stall the host's bus. */
static void send(const warpmesh_t *unit, uint32_t number, uint64_t rs1, uint64_t rs2) {
  set(unit, WARPMESH_REGISTER_RS1_LOW, rs1);
  set(unit, WARPMESH_REGISTER_RS1_HIGH, rs1 >> 32);
  set(unit, WARPMESH_REGISTER_RS2_LOW, rs2);
  set(unit, WARPMESH_REGISTER_RS2_HIGH, rs2 >> 32);
  set(unit, WARPMESH_REGISTER_INST, PUT(INSTRUCTION_OPCODE, number));
}

int warpmesh_command(const warpmesh_t *unit, uint32_t number, uint64_t rs1, uint64_t rs2) {
  if (!wait_for_places(unit, 1)) return WARPMESH_ABANDONED;
  send(unit, number, rs1, rs2);
  return WARPMESH_OK;
}

int warpmesh_reset(const warpmesh_t *unit) {
  set(unit, WARPMESH_REGISTER_RESET, PUT(RESET_ACTIVE, 1));
  return poll_until(unit, WARPMESH_REGISTER_RESET, 0, 0) ? WARPMESH_OK : WARPMESH_GAVE_UP;
}

uint32_t warpmesh_failed_address(const warpmesh_t *unit) { return get(unit, WARPMESH_REGISTER_ERROR_ADDRESS); }

void warpmesh_mask_irq(const warpmesh_t *unit) { set(unit, WARPMESH_REGISTER_INTERRUPTS, 0); }

int warpmesh_open(warpmesh_t *unit, warpmesh_bus_t bus) {
  static const uint8_t element_bytes[] = WARPMESH_ELEMENT_BYTES;
  /* A compiler may copy a whole structure with `memcpy`. */
  unit->bus.read = bus.read;
  unit->bus.write = bus.write;
  unit->bus.wait = bus.wait;
  unit->bus.context = bus.context;
  unit->cache.clean = unit->cache.invalidate = 0;
  unit->cache.context = 0;
  if (get(unit, WARPMESH_REGISTER_MAGIC) != WARPMESH_MAGIC) return WARPMESH_NO_UNIT;
  const uint32_t version = get(unit, WARPMESH_REGISTER_VERSION);
  if (WARPMESH_GET(VERSION_MAJOR, version) != WARPMESH_MAJOR) return WARPMESH_WRONG_VERSION;
  unit->identity = get(unit, WARPMESH_REGISTER_IDENTITY);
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

int warpmesh_wait_for_loops(const warpmesh_t *unit, uint32_t unfinished) {
  return poll_until(unit, WARPMESH_REGISTER_OCCUPANCY, 0, unfinished) ? WARPMESH_OK : WARPMESH_GAVE_UP;
}

/* A matrix as the caller gives it. Its rows and columns are those of the product, even if it is stored transposed. */
typedef struct {
  uint32_t address, rows, columns, stride, bytes;
  bool is_transposed;
} matrix_t;

/* Describes a matrix to the tiler, and returns the bytes from its first to its last. That is 0 unless it is sound and
 * ends within the address space. */
static uint32_t place(wm_matrix_t *placed, const matrix_t *x) {
  const uint32_t lines = x->is_transposed ? x->columns : x->rows, length = x->is_transposed ? x->rows : x->columns;
  const uint32_t stride = x->stride ? x->stride : length;
  placed->address = x->address;
  placed->down = (x->is_transposed ? 1 : stride) * x->bytes;
  placed->across = (x->is_transposed ? stride : 1) * x->bytes;
  placed->next = 0;
  if (!x->address || !lines || !length || stride < length) return 0;
  const uint64_t values = (uint64_t)(lines - 1) * stride + length;
  return values <= (0 - x->address) / x->bytes ? (uint32_t)values * x->bytes : 0;
}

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

/* A product that has been checked. */
typedef struct {
  const warpmesh_t *unit;
  const warpmesh_gemm_t *gemm;
  wm_work_t work;
  uint32_t a_bytes, b_bytes, c_bytes, d_bytes;
} product_t;

static bool describe(product_t *product, const warpmesh_t *unit, const warpmesh_gemm_t *gemm) {
  product->unit = unit;
  product->gemm = gemm;
  const uint32_t m = gemm->m, n = gemm->n, k = gemm->k, bytes = unit->element_bytes;
  const matrix_t a = {gemm->a, m, k, gemm->a_stride, bytes, gemm->transpose_a};
  const matrix_t b = {gemm->b, k, n, gemm->b_stride, bytes, gemm->transpose_b};
  const matrix_t c = {gemm->c, m, n, gemm->c_stride, gemm->full_c ? WARPMESH_SUM_BYTES : bytes, false};
  const matrix_t d = {gemm->d, gemm->d_is_one_row ? 1 : m, n, gemm->d_stride, WARPMESH_SUM_BYTES, false};
  wm_work_t *const work = &product->work;
  work->m = m;
  work->n = n;
  work->k = k;
  work->batch = 1;
  work->has_d = gemm->d;
  work->transpose_a = gemm->transpose_a;
  work->transpose_b = gemm->transpose_b;
  work->finish_cycles = 0;
  work->most_height = work->most_width = work->most_depth = UINT32_MAX;
  product->a_bytes = place(&work->a, &a);
  product->b_bytes = place(&work->b, &b);
  product->c_bytes = place(&work->c, &c);
  product->d_bytes = place(&work->d, &d);
  if (gemm->d_is_one_row) work->d.down = 0;
  return product->a_bytes && product->b_bytes && product->c_bytes && (product->d_bytes || !gemm->d);
}

/* C is cleaned too, or else a dirty line could later fall on the result. */
static void clean_caches(const product_t *product) {
  const warpmesh_cache_t *const cache = &product->unit->cache;
  const warpmesh_gemm_t *const gemm = product->gemm;
  if (!cache->clean) return;
  cache->clean(cache->context, gemm->a, product->a_bytes);
  cache->clean(cache->context, gemm->b, product->b_bytes);
  cache->clean(cache->context, gemm->c, product->c_bytes);
  if (gemm->d) cache->clean(cache->context, gemm->d, product->d_bytes);
}

/* The bytes, and the values, from one stored row to the next. */

static uint32_t pitch(const wm_matrix_t *x, bool is_transposed) { return is_transposed ? x->across : x->down; }

static uint32_t stride(const wm_matrix_t *x, bool is_transposed) {
  return pitch(x, is_transposed) / pitch(x, !is_transposed);
}

/* Sets up the array, the stores, and load states 0, 1 and 2 for A, B and D. */
static void configure(const warpmesh_t *unit, const warpmesh_gemm_t *gemm, const wm_work_t *work) {
  static const uint32_t no_scale[] = WARPMESH_ELEMENT_IDENTITY_SCALES;
  const uint32_t pitches[] = {pitch(&work->a, work->transpose_a), pitch(&work->b, work->transpose_b), work->d.down};

  COMMAND(unit, CONFIG,
          PUT(CONFIG_KIND, WARPMESH_CONFIG_EXECUTE) | PUT(CONFIG_EXECUTE_WEIGHT_STATIONARY, 1) |
              PUT(CONFIG_EXECUTE_TRANSPOSE_A, gemm->transpose_a) | PUT(CONFIG_EXECUTE_TRANSPOSE_B, gemm->transpose_b) |
              PUT(CONFIG_EXECUTE_A_STEP, 1),
          PUT(CONFIG_EXECUTE_C_STEP, 1));
  COMMAND(unit, CONFIG,
          PUT(CONFIG_KIND, WARPMESH_CONFIG_STORE) |
              PUT(CONFIG_STORE_ACTIVATION, gemm->relu ? WARPMESH_ACTIVATION_RELU : 0),
          PUT(CONFIG_STORE_STRIDE, work->c.down) | PUT(CONFIG_STORE_SCALE, scale_bits(gemm)));
  for (uint32_t state = 0; state < 3; state++) {
    COMMAND(unit, CONFIG,
            PUT(CONFIG_KIND, WARPMESH_CONFIG_LOAD) | PUT(CONFIG_LOAD_STATE, state) |
                PUT(CONFIG_LOAD_BLOCK_STEP, unit->dim) | PUT(CONFIG_LOAD_SCALE, no_scale[unit->element]),
            PUT(CONFIG_LOAD_STRIDE, pitches[state]));
  }
}

static bool wait_for_room(const warpmesh_t *unit) {
  return !warpmesh_wait_for_loops(unit, LOOPS_IN_FLIGHT - 1) && wait_for_places(unit, LOOP_COMMANDS);
}

static uint32_t blocks(const warpmesh_t *unit, uint32_t elements) { return wm_divide_up(elements, unit->dim); }

/* Rows or columns missing from the last block. */
static uint32_t padding(const warpmesh_t *unit, uint32_t elements) { return (0 - elements) % unit->dim; }

static bool issue(void *context, const wm_loop_t *loop) {
  const product_t *const product = context;
  const warpmesh_t *const unit = product->unit;
  const wm_work_t *const work = &product->work;
  const bool has_d = work->has_d;
  if (!wait_for_room(unit)) return false;
  COMMAND(unit, LOOP_WS_CONFIG_BOUNDS,
          PUT(LOOP_BOUNDS_PAD_I, padding(unit, loop->rows)) | PUT(LOOP_BOUNDS_PAD_J, padding(unit, loop->columns)) |
              PUT(LOOP_BOUNDS_PAD_K, padding(unit, loop->depth)),
          PUT(LOOP_BOUNDS_I, blocks(unit, loop->rows)) | PUT(LOOP_BOUNDS_J, blocks(unit, loop->columns)) |
              PUT(LOOP_BOUNDS_K, blocks(unit, loop->depth)));
  COMMAND(unit, LOOP_WS_CONFIG_ADDRS_AB, loop->loads_a ? loop->a : 0, loop->loads_b ? loop->b : 0);
  COMMAND(unit, LOOP_WS_CONFIG_ADDRS_DC, has_d && loop->is_first ? loop->d : 0, loop->is_last ? loop->c : 0);
  COMMAND(unit, LOOP_WS_CONFIG_STRIDES_AB, stride(&work->a, work->transpose_a), stride(&work->b, work->transpose_b));
  COMMAND(unit, LOOP_WS_CONFIG_STRIDES_DC, stride(&work->d, false), stride(&work->c, false));
  COMMAND(unit, LOOP_WS_CONFIG_SPAD_AB, loop->a_row, loop->b_end);
  COMMAND(unit, LOOP_WS, PUT(LOOP_WS_ACCUMULATE, has_d || !loop->is_first) | PUT(LOOP_WS_FULL_C, product->gemm->full_c),
          PUT(LOOP_WS_TRANSPOSE_A, work->transpose_a) | PUT(LOOP_WS_TRANSPOSE_B, work->transpose_b) |
              PUT(LOOP_WS_EXPLICIT_ROW, 1) | PUT(LOOP_WS_ACCUMULATOR_ROW, loop->c_row));
  return true;
}

/* Gives each set of loop registers half the scratchpad, as after reset. A loop with no stage turns between them. */
static void restore_loops(const warpmesh_t *unit, uint32_t rows) {
  COMMAND(unit, LOOP_WS_CONFIG_SPAD_AB, 0, rows / 2);
  COMMAND(unit, LOOP_WS, 0,
          PUT(LOOP_WS_SKIP_LOAD_A, 1) | PUT(LOOP_WS_SKIP_LOAD_B, 1) | PUT(LOOP_WS_SKIP_LOAD_D, 1) |
              PUT(LOOP_WS_SKIP_COMPUTE, 1) | PUT(LOOP_WS_SKIP_STORE, 1));
  COMMAND(unit, LOOP_WS_CONFIG_SPAD_AB, rows / 2, rows);
}

int warpmesh_gemm_start(const warpmesh_t *unit, const warpmesh_gemm_t *gemm) {
  const int status = check_options(unit, gemm);
  if (status) return status;
  product_t product;
  if (!describe(&product, unit, gemm)) return WARPMESH_BAD_MATRIX;

  /* The unit does not tell its bus's width, nor what the memory gives. A row a cycle is a fair guess. */
  const uint32_t kib = 1024, dim = unit->dim, row_bytes = dim * unit->element_bytes;
  wm_machine_t machine;
  machine.dim = dim;
  machine.element_bytes = unit->element_bytes;
  machine.operand_blocks = (kib << IDENTITY(unit, SCRATCHPAD_LOG)) / (dim * row_bytes);
  machine.sum_blocks = (kib << IDENTITY(unit, ACCUMULATOR_LOG)) / (dim * dim * WARPMESH_SUM_BYTES);
  machine.beat_bytes = machine.bytes_per_cycle = row_bytes;
  machine.loop_cycles = LOOP_CYCLES;
  wm_tiling_t plan = wm_first_plan(&machine, &product.work);
  const uint32_t candidates = wm_affordable(&machine, &product.work);
  if (candidates) wm_improve(&machine, &product.work, &plan, candidates);
  clean_caches(&product);
  if (!wait_for_places(unit, CONFIGURE_COMMANDS)) return WARPMESH_ABANDONED;
  configure(unit, gemm, &product.work);
  if (!wm_walk(&machine, &product.work, &plan, issue, &product)) return WARPMESH_ABANDONED;
  if (!wait_for_places(unit, RESTORE_COMMANDS)) return WARPMESH_ABANDONED;
  restore_loops(unit, machine.operand_blocks * dim);
  return WARPMESH_OK;
}

int warpmesh_gemm_finish(const warpmesh_t *unit, const warpmesh_gemm_t *gemm) {
  const int status = warpmesh_wait(unit);
  product_t product;
  if (status != WARPMESH_GAVE_UP && unit->cache.invalidate && describe(&product, unit, gemm)) {
    unit->cache.invalidate(unit->cache.context, gemm->c, product.c_bytes);
  }
  return status;
}

int warpmesh_gemm(const warpmesh_t *unit, const warpmesh_gemm_t *gemm) {
  const int status = warpmesh_gemm_start(unit, gemm);
  return status ? status : warpmesh_gemm_finish(unit, gemm);
}

const char *warpmesh_message(int status) {
  switch (status) {
    case WARPMESH_OK: return "success";
    case WARPMESH_NO_UNIT: return "no unit answers on this bus";
    case WARPMESH_BAD_MATRIX: return "a matrix is empty, is at address 0, has too short a stride, or ends past 4 GiB";
    case WARPMESH_BAD_OPTIONS: return "`full_c` rules out `scale` and `relu`, and `scale` needs a unit that has it";
    case WARPMESH_GAVE_UP: return "the unit was still busy when the wait was given up";
    case WARPMESH_ABANDONED: return "the work was abandoned before all of it was issued, so its result is incomplete";
    case WARPMESH_WRONG_VERSION: return "the unit's major version is not this driver's";
#define CASE(cause, message) \
  case cause: return message;
      WARPMESH_EACH_CAUSE(CASE)
    default: return "an unknown status";
  }
}

/* On the host: walks every plan that the tiler could choose, for random products on random machines, and follows what
 * each block of the two memories holds. */
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <warpmesh/tile_walk.h>
#include <warpmesh/tiler.h>

enum { CASES = 400, MOST_BLOCKS = 1024, MOST_SIDE = 300, MOST_BATCH = 3 };

/* Addresses spell an element's place, in fields of this many bits. */
enum { BITS = 10, MASK = (1 << BITS) - 1 };

typedef struct {
  wm_machine_t unit;
  wm_work_t work;
  uint32_t operands[MOST_BLOCKS], sums[MOST_BLOCKS]; /* what each block was last given */
  uint32_t depth, sizes[2][3];                       /* of the tile so far, and of the last two loops */
  uint8_t stores[MOST_BATCH][MOST_SIDE][MOST_SIDE];
} state_t;

static uint32_t draw(uint32_t least, uint32_t most) { return least + (uint32_t)rand() % (most - least + 1); }

static uint32_t side(void) { return draw(1, 1 + ((MOST_SIDE - 1) >> draw(0, 5))); }

static void fill_or_find(uint32_t *blocks, uint32_t first, uint32_t count, uint32_t room, uint32_t what, bool fills) {
  assert(first < room && first + count <= room);
  for (uint32_t block = first; block < first + count; block++) {
    if (fills) blocks[block] = what;
    assert(blocks[block] == what);
  }
}

static bool visit(void *context, const wm_loop_t *loop) {
  state_t *const s = (state_t *)context;
  const uint32_t dim = s->unit.dim, room = s->unit.operand_blocks, sizes[3] = {loop->rows, loop->columns, loop->depth};
  const uint32_t m = wm_divide_up(loop->rows, dim), n = wm_divide_up(loop->columns, dim);
  const uint32_t k = wm_divide_up(loop->depth, dim);
  assert(m && n && k && m <= s->work.most_height && n <= s->work.most_width && k <= s->work.most_depth);
  assert(m * n <= (s->work.finish_cycles ? s->unit.sum_blocks / 2 : s->unit.sum_blocks));
  assert(loop->is_resized || !(memcmp(sizes, s->sizes[0], sizeof sizes) | memcmp(sizes, s->sizes[1], sizeof sizes)));
  memcpy(s->sizes[1], s->sizes[0], sizeof sizes);
  memcpy(s->sizes[0], sizes, sizeof sizes);

  if (loop->is_first) s->depth = 0;
  const uint32_t item = loop->c >> 2 * BITS, row = loop->c >> BITS & MASK, column = loop->c & MASK;
  assert(loop->a == (item << 2 * BITS | row << BITS | s->depth) && column == loop->column);
  assert(loop->b == (item << 2 * BITS | s->depth << BITS | column) && s->depth % dim == 0);
  s->depth += loop->depth;
  assert(loop->is_last == (s->depth == s->work.k));

  fill_or_find(s->operands, loop->a_row / dim, m * k, room, loop->a, loop->loads_a);
  fill_or_find(s->operands, loop->b_end / dim - k * n, k * n, room, ~loop->b, loop->loads_b);
  fill_or_find(s->operands, loop->a_row / dim, m * k, room, loop->a, false);
  fill_or_find(s->sums, loop->c_row / dim, m * n, s->unit.sum_blocks, loop->c, loop->is_first);
  for (uint32_t i = 0; loop->is_last && i < loop->rows; i++) {
    for (uint32_t j = 0; j < loop->columns; j++) s->stores[item][row + i][column + j]++;
  }
  return true;
}

static void check(const wm_machine_t *unit, const wm_work_t *work, const wm_tiling_t *plan) {
  static state_t s;
  memset(&s, 0, sizeof s);
  s.unit = *unit, s.work = *work;
  wm_walk(unit, work, plan, visit, &s);
  for (uint32_t item = 0; item < work->batch; item++) {
    for (uint32_t i = 0; i < work->m; i++) {
      for (uint32_t j = 0; j < work->n; j++) assert(s.stores[item][i][j] == 1);
    }
  }
}

int main(void) {
  unsigned plans = 0;
  for (int n = 0; n < CASES; n++) {
    const wm_machine_t unit = {4u << draw(0, 2), 1, draw(2, MOST_BLOCKS >> draw(0, 8)), draw(2, 128 >> draw(0, 5)),
                               32, draw(1, 32), 128};
    const wm_matrix_t spelt = {0, 1 << BITS, 1, 1 << 2 * BITS};
    wm_work_t work = {side(), side(), side(), draw(1, MOST_BATCH), spelt, spelt, spelt, spelt, draw(0, 1), draw(0, 1),
                      false, 16 * draw(0, 1), UINT32_MAX, UINT32_MAX, UINT32_MAX};
    if (!draw(0, 3)) work.most_height = draw(1, 4), work.most_width = draw(1, 4), work.most_depth = draw(1, 4);
    const wm_tiling_t first = wm_first_plan(&unit, &work);
    check(&unit, &work, &first);
    for (uint32_t number = 0; !first.is_one_loop && number < WM_CANDIDATES; number++, plans++) {
      const wm_tiling_t plan = wm_candidate(&unit, &work, &first, number);
      check(&unit, &work, &plan);
    }
  }
  printf("%u\n", plans);
}

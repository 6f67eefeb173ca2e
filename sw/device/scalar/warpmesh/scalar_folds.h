/* The end of folds.h on a scalar processor, which folds each row in the order that the cluster's threads would.
 *
 * It runs the threads of a row one after another. A thread cannot wait for the others' values, so it leaves its own and
 * skips the rest of its work. Once those are folded, all start again, and this time get past that point. They read
 * their inputs afresh, so the output must not be one of those. */
#ifndef WARPMESH_SCALAR_FOLDS_H
#define WARPMESH_SCALAR_FOLDS_H

#define WM_OWN_LANES WM_LANES

/* Those of one group of rows. */
static struct {
  int turn; /* that the threads are leaving values for, or WM_MOST_TURNS */
  wm_fold_t fold;
  float values[WM_CORES * WM_WARPS][WM_LANES]; /* by part and lane */
  bool is_known[WM_MOST_TURNS];
  float totals[WM_MOST_TURNS][WM_LANES];
} wm_turns __attribute__((unused));

/* Folds a value of each lane as the cluster's wm_fold_team does, and spoils them. */
WM_NOINLINE float wm_fold_lanes(wm_fold_t fold, float *values) {
  if (WM_LANES & (WM_LANES - 1)) {
    float total = wm_neutral(fold);
    for (int lane = 0; lane < WM_LANES; lane++) total = wm_fold_pair(fold, total, values[lane]);
    return total;
  }
  for (int count = WM_LANES / 2; count; count /= 2) {
    for (int i = 0; i < count; i++) values[i] = wm_fold_pair(fold, values[2 * i], values[2 * i + 1]);
  }
  return values[0];
}

WM_NOINLINE float wm_fold_row(const wm_run_t *run, wm_fold_t fold, float value, int turn) {
  if (run->walk->team == 1 && run->walk->parts == 1) return value;
  if (wm_turns.is_known[turn]) return wm_turns.totals[turn][wm_processor.lane];
  if (turn <= wm_turns.turn) {
    wm_turns.turn = turn;
    wm_turns.fold = fold;
    wm_turns.values[wm_processor.warp % run->walk->parts][wm_processor.lane] = value;
  }
  wm_run_t *const skipped = (wm_run_t *)run;
  skipped->count = skipped->ragged = 0;
  return value;
}

/* Folds the values that were left, as the cluster's wm_fold_row does. */
WM_INLINE void wm_fold_turn(const wm_walk_t *walk, wm_fold_t fold, float *totals) {
  const bool has_teams = walk->team > 1;
  for (uint32_t lane = 0; lane < WM_LANES; lane++) totals[lane] = wm_neutral(fold);
  float team = 0;
  for (uint32_t part = 0; part < walk->parts; part++) {
    float *const values = wm_turns.values[part];
    if (has_teams) {
      team = wm_fold_lanes(fold, values);
      totals[part % WM_LANES] = wm_fold_pair(fold, totals[part % WM_LANES], team);
    } else {
      for (uint32_t lane = 0; lane < WM_LANES; lane++) totals[lane] = wm_fold_pair(fold, totals[lane], values[lane]);
    }
  }
  if (!has_teams) return;
  if (walk->parts > 1) team = wm_fold_lanes(fold, totals);
  for (uint32_t lane = 0; lane < WM_LANES; lane++) totals[lane] = team;
}

/* Each group of rows, or each part of one, gets a warp to itself, however many that takes. */
WM_NOINLINE bool wm_take_turns(wm_thread_t *thread, const void *job, wm_walk_t *walk) {
  const uint32_t groups = walk->team > 1 ? walk->rows : wm_divide_up(walk->rows, WM_LANES);
  walk->warp_tiles = walk->row_tiles / walk->parts;
  for (uint32_t group = 0; group < groups; group++) {
    WM_EACH(turn, WM_MOST_TURNS) wm_turns.is_known[turn] = false;
    for (;;) {
      wm_turns.turn = WM_MOST_TURNS;
      for (uint32_t part = 0; part < walk->parts; part++) {
        wm_processor.warp = group * walk->parts + part;
        for (wm_processor.lane = 0; wm_processor.lane < WM_LANES; wm_processor.lane++) thread(job);
      }
      if (wm_turns.turn == WM_MOST_TURNS) break;
      wm_fold_turn(walk, wm_turns.fold, wm_turns.totals[wm_turns.turn]);
      wm_turns.is_known[wm_turns.turn] = true;
    }
  }
  return true;
}

#define wm_run_rows(thread, job) wm_take_turns(thread, job, &(job)->walk)

#endif

/* Makes the calls that the host has listed, and notes what each returns. */
#include <common.h>
#include <warpmesh/copy.h>
#include <warpmesh/map.h>
#include <warpmesh/norm.h>
#include <warpmesh/pool.h>
#include <warpmesh/reduce.h>
#include <warpmesh/softmax.h>

typedef struct {
  enum { END, MAP, COPY, GATHER, REDUCE, SOFTMAX, LAYER_NORM, RMS_NORM, POOL } operator;
  const void *arguments;
  bool *returned;
} call_t;

static bool make(const call_t *call) {
  switch (call->operator) {
  case MAP: return wm_map(call->arguments);
  case COPY: return wm_copy(call->arguments);
  case GATHER: return wm_gather(call->arguments);
  case REDUCE: return wm_reduce(call->arguments);
  case SOFTMAX: return wm_softmax(call->arguments);
  case POOL: return wm_pool(call->arguments);
  case LAYER_NORM: return wm_layer_norm(call->arguments);
  default: return wm_rms_norm(call->arguments);
  }
}

int main(void) {
  MARK_BEG();
  for (const call_t *call = *(const call_t **)KERNEL_ARG_DEV_MEM_ADDR; call->operator != END; call++) {
    call->returned[vx_core_id()] = make(call);
  }
  MARK_END();
}

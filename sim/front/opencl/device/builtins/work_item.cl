/* Where a work-item is in its range, and how it meets the rest of its group. */

static uint linear_local_id(void) { return csr(CSR_TID) + csr(WM_THREAD_ID); }
static uint group_size(void) { return get_local_size(0) * get_local_size(1) * get_local_size(2); }

/* One of three fields that start with `x`. */
static uint along(uint dimension, uint x, uint otherwise) {
  return dimension < 3 ? metadata(x + 4 * dimension) : otherwise;
}

BUILTIN uint get_work_dim(void) { return metadata(KNL_WORK_DIM); }
BUILTIN size_t get_global_size(uint dimension) { return along(dimension, KNL_GL_SIZE_X, 1); }
BUILTIN size_t get_global_offset(uint dimension) { return along(dimension, KNL_GL_OFFSET_X, 0); }
BUILTIN size_t get_num_groups(uint dimension) { return get_global_size(dimension) / get_local_size(dimension); }

BUILTIN size_t get_group_id(uint dimension) {
  return dimension == 0 ? csr(CSR_GID_X) : dimension == 1 ? csr(CSR_GID_Y) : dimension == 2 ? csr(CSR_GID_Z) : 0;
}

/* A byte of a register that the start-up code has filled. */
#define KEPT_IN(name, dimension) \
  ({ uint all; __asm__("mv %0, " #name : "=r"(all)); dimension < 3 ? all >> 8 * dimension & 0xFF : 0; })
BUILTIN size_t get_local_id(uint dimension) { return KEPT_IN(gp, dimension); }
BUILTIN size_t get_local_size(uint dimension) { return KEPT_IN(tp, dimension) + 1; }

BUILTIN size_t get_global_id(uint dimension) {
  return get_global_offset(dimension) + get_group_id(dimension) * get_local_size(dimension) + get_local_id(dimension);
}

BUILTIN void mem_fence(cl_mem_fence_flags flags) { __asm__ volatile("fence rw, rw" : : : "memory"); }
BUILTIN void read_mem_fence(cl_mem_fence_flags flags) { mem_fence(flags); }
BUILTIN void write_mem_fence(cl_mem_fence_flags flags) { mem_fence(flags); }

BUILTIN void barrier(cl_mem_fence_flags flags) {
  mem_fence(flags);
  __asm__ volatile(INSTRUCTION(WM_OP_WGBAR) "x0, x0, x0" : : : "memory");
}

/* An element as a sum, and a sum as an element. */
static inline float wm_widen(elem_t x) { return x; }
static inline elem_t wm_narrow(float x) { return x; }
static inline float wm_load(const elem_t *from) { return *from; }
static inline void wm_store(elem_t *to, float x) { *to = x; }

static inline elem_t wm_scale_element(elem_t x, scale_t scale) { return x * scale; }

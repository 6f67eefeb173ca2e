/* An element as a sum, and a sum as an element, saturated. */
static inline int32_t wm_widen(elem_t x) { return x; }
static inline elem_t wm_narrow(int32_t x) { return (elem_t)(x > INT8_MAX ? INT8_MAX : x < INT8_MIN ? INT8_MIN : x); }
static inline int32_t wm_load(const elem_t *from) { return *from; }
static inline void wm_store(elem_t *to, int32_t x) { *to = wm_narrow(x); }

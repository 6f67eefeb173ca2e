/* Elements are signed bytes, sums are 32-bit integers, and scales are binary32. */
typedef int8_t elem_t;
typedef uint8_t elem_t_bits;
typedef float scale_t;
typedef uint32_t scale_t_bits;
typedef int32_t scale_acc_t;
typedef float acc_scale_t;
typedef uint32_t acc_scale_t_bits;
static const elem_t elem_t_max = INT8_MAX;
static const elem_t elem_t_min = INT8_MIN;
#define MVIN_SCALE_IDENTITY 1.0

/* An element as a sum, and a sum as an element, saturated. */
static inline int32_t wm_widen(elem_t x) { return x; }
static inline elem_t wm_narrow(int32_t x) { return (elem_t)(x > INT8_MAX ? INT8_MAX : x < INT8_MIN ? INT8_MIN : x); }

/* Elements, sums and scales are all binary32. */
#define ELEM_T_IS_FLOAT
#define ELEM_T_EXP_BITS 8
#define ELEM_T_SIG_BITS 24
typedef float elem_t;
typedef uint32_t elem_t_bits;
typedef float scale_t;
typedef uint32_t scale_t_bits;
typedef float scale_acc_t;
typedef float acc_scale_t;
typedef uint32_t acc_scale_t_bits;
static const elem_t elem_t_max = 0x1.FFFFFEp127f;
static const elem_t elem_t_min = -0x1.FFFFFEp127f;
#define MVIN_SCALE_IDENTITY 1.0

/* An element as a sum, and a sum as an element. */
static inline float wm_widen(elem_t x) { return x; }
static inline elem_t wm_narrow(float x) { return x; }

static inline elem_t wm_scale_element(elem_t x, scale_t scale) { return x * scale; }

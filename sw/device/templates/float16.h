/* Elements and load scales are 16-bit floats, held as their bit patterns. Sums are binary32. */
#define ELEM_T_IS_FLOAT
#define ELEM_T_IS_LOWPREC_FLOAT
typedef uint16_t elem_t;
typedef uint16_t elem_t_bits;
typedef uint16_t scale_t;
typedef uint16_t scale_t_bits;
typedef int32_t scale_acc_t;
#ifdef HAS_ACC_SCALE
typedef float acc_scale_t;
typedef uint32_t acc_scale_t_bits;
#else
typedef uint16_t acc_scale_t;
typedef uint16_t acc_scale_t_bits;
#endif

typedef union {
  uint32_t bits;
  float value;
} wm_binary32_t;


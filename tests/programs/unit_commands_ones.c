// Each way in which Gemmini's and Virgo's programs write a scale of 1 changes nothing, with or without a scaler. Nor
// does a setting that the unit lacks, until a command would apply it.
// machine: virgo-fp16 rv64
// machine: virgo-fp32 element=fp16 load_scale=false cores=1
// machine: virgo-fp32 element=bf16 rv64
// machine: fpga-small load_scale=false store_scale=false rv64
// machine: virgo-fp32 load_scale=false store_scale=false cores=1
#include "elements.h"

static const uint32_t sums = 1u << 31, binary32_one = 0x3F800000;
static elem_t in, out;
static acc_t bias = 5;

static void move(const void *from, uint32_t through) {
  out = 0;
  wm_release();
  gemmini_extended_mvin(from, through, 1, 1);
  gemmini_extended_mvout(&out, through, 1, 1);
  gemmini_fence();
  printf("%d\n", integer(out));
}

static void set_bits(uint64_t load, uint64_t store) {
  WM_COMMAND(CONFIG, load << 32 | DIM << 16 | 1 << 8 | CONFIG_LD, 0)
  WM_COMMAND(CONFIG, CONFIG_ST, store << 32)
}

int main(void) {
  in = element(3);
  gemmini_config_ex(OUTPUT_STATIONARY, NO_ACTIVATION, 0);
  gemmini_extended_config_ld(0, 1.0);
  gemmini_extended_config_st(0, NO_ACTIVATION, 7);
  move(&in, 0);
  gemmini_extended_config_ld(0, 1);
  gemmini_extended_config_st(0, NO_ACTIVATION, MVIN_SCALE_IDENTITY);
  move(&bias, sums);
  set_bits(binary32_one, binary32_one);
  move(&in, 0);
  move(&bias, sums);
  set_bits(scale_acc_t_to_scale_acc_t_bits(1), acc_scale_t_to_acc_scale_t_bits(ACC_SCALE_IDENTITY));
  move(&bias, sums);
  set_bits(scale_t_to_scale_t_bits(MVIN_SCALE_IDENTITY), scale_t_to_scale_t_bits(MVIN_SCALE_IDENTITY));
  move(&bias, sums);
  gemmini_extended_config_ld(0, 7);
  move(NULL, sums);
}

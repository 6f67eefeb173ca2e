/* The source of format_1.bin, which `warpmesh cc` made while it wrote format 1. */
kernel __attribute__((reqd_work_group_size(4, 1, 1))) void old(global int *it, float exponent) {
  local int all[4];
  all[get_local_id(0)] = it[get_local_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  float x = all[3 - get_local_id(0)];
  it[get_local_id(0)] = rint(pow(x, exponent) + tgamma(x + 1));
}

#define KERNEL(name) kernel void name(global int *numbers, global int *blank)
#define ID get_global_id(0)
#define LOCAL_ID get_local_id(0)

KERNEL(overrun) { blank[ID] = vload2(0, numbers + ID + 1).y; }
KERNEL(unwritten) { numbers[ID] = 1 + blank[ID]; }
KERNEL(neighbours) { numbers[ID] = numbers[ID + 1] + 1; }
KERNEL(no_barrier) { local int all[16]; all[LOCAL_ID] = ID; blank[ID] = all[15 - LOCAL_ID]; }

KERNEL(correct) {
  local int all[16];
  all[LOCAL_ID] = numbers[ID + 1];
  barrier(CLK_LOCAL_MEM_FENCE);
  blank[ID] = all[15 - LOCAL_ID] + lgamma((float)ID + 1) + exp((float)LOCAL_ID);
  atomic_inc(numbers);
  if (LOCAL_ID == 3) printf("%d %f\n", blank[ID] > 0, 0.5f);
}

/* Carries an array from one device to the next over an I/O channel, VEC floats at a time. It is built with FPGA_1 for
 * the sender and with FPGA_2 for the receiver. With NDR a work-item moves one element; otherwise a task moves all. */
#pragma OPENCL EXTENSION cl_intel_channels : enable

typedef struct {
  float values[VEC];
} element;

#ifdef FPGA_1
channel element wire __attribute__((depth(DEPTH), io("kernel_output_ch0")));
void move(global element *it) { write_channel_intel(wire, *it); }
#define KERNEL send
#else
channel element wire __attribute__((depth(DEPTH), io("kernel_input_ch0")));
void move(global element *it) { *it = read_channel_intel(wire); }
#define KERNEL receive
#endif

#ifdef NDR
/* Work-items take their turns at a channel in the order of their ids. */
kernel void KERNEL(global float *array, int pad) { move((global element *)(array + pad) + get_global_id(0)); }
#else
kernel void KERNEL(global float *array, int pad, long floats) {
  for (int i = 0; i < floats / VEC; i++) move((global element *)(array + pad) + i);
}
#endif

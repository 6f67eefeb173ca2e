/* The manual's OpenCL kernel. */
kernel void twice(global float *x) { x[get_global_id(0)] *= 2; }

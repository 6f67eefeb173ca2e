/* cl_intel_channels and cl_altera_channels. This takes over the word `channel`, so it comes only before programs that
 * enable one of them. A channel is a variable that has its element's type and is never read or written. */
#pragma clang system_header

#define channel __global __attribute__((section(".channels"), annotate("channel")))
#define depth(elements) annotate("depth", (int)(elements))
#define io(name) annotate("io=" name)
#define max_global_work_dim(dimensions) annotate("dimensions", (int)(dimensions))
#define autorun unavailable("this device starts no kernel by itself; remove `autorun` and enqueue it")

#define CLK_CHANNEL_MEM_FENCE CLK_GLOBAL_MEM_FENCE

bool __channel_write(const __global void *, __private void *);
bool __channel_try_write(const __global void *, __private void *);
bool __channel_read(const __global void *, __private void *);
bool __channel_try_read(const __global void *, __private void *);

#define __SEND(how, name, ...) ({ __typeof_unqual__(name) __sent = (__VA_ARGS__); __channel_##how(&(name), &__sent); })
#define write_channel_intel(name, ...) ((void)__SEND(write, name, __VA_ARGS__))
#define write_channel_nb_intel(name, ...) __SEND(try_write, name, __VA_ARGS__)

#define read_channel_intel(name) ({ __typeof_unqual__(name) __taken; __channel_read(&(name), &__taken); __taken; })
#define read_channel_nb_intel(name, is_valid) \
  ({ __typeof_unqual__(name) __taken = {}; *(is_valid) = __channel_try_read(&(name), &__taken); __taken; })

#define write_channel_altera write_channel_intel
#define write_channel_nb_altera write_channel_nb_intel
#define read_channel_altera read_channel_intel
#define read_channel_nb_altera read_channel_nb_intel

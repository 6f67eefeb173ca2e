/* The channels of channels.h. A channel's address is only its name. */
#define CHANNEL_ACCESS(name, functs, rd)                                                                          \
  bool __channel_##name(const global void *channel, private void *element) {                                      \
    uint is_done = true;                                                                                          \
    __asm__ volatile(INSTRUCTION(functs) rd ", %1, %2" : "+&r"(is_done) : "r"(channel), "r"(element) : "memory"); \
    return is_done;                                                                                               \
  }
CHANNEL_ACCESS(write, WM_OP_CHANNEL_WRITE, "x0")
CHANNEL_ACCESS(read, WM_OP_CHANNEL_READ, "x0")
CHANNEL_ACCESS(try_write, WM_OP_CHANNEL_TRY_WRITE, "%0")
CHANNEL_ACCESS(try_read, WM_OP_CHANNEL_TRY_READ, "%0")

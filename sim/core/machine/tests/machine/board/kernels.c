/* Kernels for a device, with the least start-up code that the launch ABI needs. */
#include <stdint.h>
#include <warpmesh/isa.h>

#define TEXT(x) #x
#define QUOTE(x) TEXT(x)
#define CSR(name) ({ uint32_t value; __asm__ volatile("csrr %0, %1" : "=r"(value) : "i"(WM_CSR_##name)); value; })
#define METADATA(name) (*(uint32_t *)(CSR(KNL) + WM_KNL_##name))
#define INSN(name) ".insn r 0x0B, " QUOTE(WM_FUNCT_##name) ", " QUOTE(WM_FUNCT_GROUP) ", "
#define BARRIER() __asm__ volatile("fence\n" INSN(WGBAR) "x0, x0, x0" ::: "memory")
#define WAIT(name, channel, data) __asm__ volatile(INSN(name) "x0, %0, %1" ::"r"(channel), "r"(data) : "memory")
#define TRY(name, channel, data) \
  ({ uint32_t ok; __asm__ volatile(INSN(name) "%0, %1, %2" : "=r"(ok) : "r"(channel), "r"(data) : "memory"); ok; })

#define LOCAL_ID (CSR(TID) + CSR(THREAD_ID))
#define ITEMS METADATA(LC_SIZE_X)
#define ID (CSR(GID_X) * ITEMS + LOCAL_ID)
#define LOCAL ((volatile uint32_t *)(WM_LOCAL_WINDOW + 64))

typedef struct { uint32_t *out, *in, count; } Arguments;
#define KERNEL(name) void name(const Arguments *it)

__asm__(".globl _start\n_start:\n"
        "csrr sp, " QUOTE(WM_CSR_PDS) "; csrr t0, " QUOTE(WM_CSR_THREAD_ID) "\n"
        "li t1, " QUOTE(WM_STACK_STRIDE) "; mul t0, t0, t1; sub sp, sp, t0\n"
        "csrr t0, " QUOTE(WM_CSR_KNL) "; lw a0, " QUOTE(WM_KNL_ARG_BASE) "(t0); lw t0, " QUOTE(WM_KNL_ENTRY) "(t0)\n"
        "jalr t0; .insn r 0x0B, 0, 0, x0, x0, x0");

/* Each item's group and linear local id, in the order of the groups. */
KERNEL(identify) {
  uint32_t across = METADATA(GL_SIZE_X) / ITEMS, down = METADATA(GL_SIZE_Y) / METADATA(LC_SIZE_Y);
  uint32_t items = ITEMS * METADATA(LC_SIZE_Y) * METADATA(LC_SIZE_Z);
  uint32_t *out = it->out + 4 * (((CSR(GID_Z) * down + CSR(GID_Y)) * across + CSR(GID_X)) * items + LOCAL_ID);
  out[0] += 1, out[1] = CSR(WID), out[2] = CSR(NUMW) << 8 | CSR(NUMT), out[3] = METADATA(GL_OFFSET_Z);
  __asm__ volatile("csrs %0, %1" ::"i"(WM_CSR_PRINT), "r"(it->count));
}

/* Reverses each group's elements through local memory. Without a count, the barrier is missing. */
KERNEL(reverse) {
  LOCAL[LOCAL_ID] = it->in[ID]; /* fill */
  if (it->count) BARRIER();
  it->out[ID] = LOCAL[ITEMS - 1 - LOCAL_ID]; /* use */
}

/* Half of the items leave before the barriers. The others count themselves in local memory, and then in main memory. */
KERNEL(tally) {
  if (LOCAL_ID >= ITEMS / 2) return;
  if (LOCAL_ID == 0) LOCAL[0] = 0;
  BARRIER();
  __atomic_fetch_add(LOCAL, 1, __ATOMIC_RELAXED);
  BARRIER();
  uint32_t old = 0;
  if (LOCAL_ID == 0) while (!__atomic_compare_exchange_n(it->out, &old, old + LOCAL[0], 0, 0, 0)) continue;
}

KERNEL(copy) { it->out[ID] = it->in[ID]; /* copy */ }
KERNEL(copy_by_local_id) { it->out[LOCAL_ID] = it->in[ID]; /* clash */ }
KERNEL(peek) { it->out[ID] = LOCAL[LOCAL_ID]; /* peek */ }
KERNEL(spin) { while (*(volatile uint32_t *)it->in == 0) continue; /* spin */ }

/* Each item moves `count` elements of two words, and is late by an amount that follows from its id. */
static void dawdle(void) { for (volatile uint32_t left = ID * 7 % 5; left; left--) continue; }

KERNEL(send) {
  dawdle();
  for (uint32_t i = 0; i < it->count; i++) {
    uint32_t element[2] = {it->in[(ID - LOCAL_ID) * it->count + i * ITEMS + LOCAL_ID], 1};
    WAIT(CHANNEL_WRITE, 1, element); /* send */
  }
}

KERNEL(receive) {
  dawdle();
  for (uint32_t i = 0; i < it->count; i++) {
    uint32_t element[2];
    WAIT(CHANNEL_READ, 1, element); /* receive */
    it->out[(ID - LOCAL_ID) * it->count + i * ITEMS + LOCAL_ID] = element[0] * element[1];
  }
}

KERNEL(try_send) { uint32_t element[2] = {ID + 100, 1}; it->out[ID] = TRY(CHANNEL_TRY_WRITE, 1, element); }
KERNEL(try_receive) { uint32_t element[2] = {0}; it->out[ID] = TRY(CHANNEL_TRY_READ, 1, element) * element[0]; }

/* Only item 0 sends before the barrier, and then all do. */
KERNEL(send_header) {
  uint32_t element[2] = {99, 1};
  for (int i = 0; i < 2 && LOCAL_ID == 0; i++) WAIT(CHANNEL_WRITE, 1, element);
  BARRIER();
  element[0] = LOCAL_ID;
  WAIT(CHANNEL_WRITE, 1, element);
}

/* The data goes through main memory, and the channel only says when. */
KERNEL(publish) { uint32_t element[2] = {0}; it->out[ID] = ID + 1; WAIT(CHANNEL_WRITE, 1, element); }
KERNEL(subscribe) { uint32_t element[2]; WAIT(CHANNEL_READ, 1, element); it->out[ID] = it->in[ID]; }

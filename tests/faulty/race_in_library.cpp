// The write is inside the C library, and the read in a template's member.
// says: in Mailbox<64>::first
#include "faulty.h"

template <int bytes> struct Mailbox {
  char text[bytes];
  char first() const volatile { return text[0]; } // <- race
};
Mailbox<64> mailbox;

static void task(int id) {
  if (id == 9) snprintf(mailbox.text, sizeof mailbox.text, "from %d", id); // <- race
  if (FIXED) fence_and_barrier();
  if (id == 200) putchar(mailbox.first());
}
ON_EVERY_THREAD(task)

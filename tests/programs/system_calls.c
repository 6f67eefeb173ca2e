// There are no files, the clocks count cycles, and what cannot be done fails with its errno.
// machine: virgo-fp32 cores=1
// machine: gemmini-int8 rv64
// status: 143
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#define FAILS(call, failure) (errno = 0, printf("%s\n", (call) == (failure) ? strerror(errno) : #call " succeeded"))

static void handle(int number) { printf("signal %d\n", number); }

int main(void) {
  FAILS(fopen("weights.bin", "rb"), NULL);
  FAILS(fopen("out.bin", "w"), NULL);
  FAILS(remove("a"), -1);
  FAILS(rename("a", "b"), -1);
  FAILS(write(7, "x", 1), -1);
  FAILS(lseek(STDOUT_FILENO, 0, SEEK_SET), -1);
  FAILS(fork(), -1);
  char byte;
  struct stat status;
  printf("%d %d %d\n", (int)read(STDIN_FILENO, &byte, 1), isatty(1), !fstat(1, &status) && S_ISCHR(status.st_mode));
  printf("%d\n", (int)write(STDOUT_FILENO, "written\n", 8));
  FILE *stream = fdopen(STDERR_FILENO, "w");
  fputs("buffered\n", stream);
  fclose(stream);

  struct timespec first, last;
  struct timeval middle;
  const clock_t start = clock();
  clock_gettime(CLOCK_MONOTONIC, &first);
  usleep(3000);
  gettimeofday(&middle, NULL);
  timespec_get(&last, TIME_UTC);
  const long slept = middle.tv_usec - first.tv_nsec / 1000, all = clock() - start;
  printf("%d %d %d\n", slept >= 3000 && slept < all, last.tv_nsec / 1000 > middle.tv_usec, (int)time(NULL));

  unsigned char random[4];
  getentropy(random, sizeof random);
  printf("%02x%02x%02x%02x\n", random[0], random[1], random[2], random[3]);
  signal(SIGINT, handle);
  kill(getpid(), SIGINT);
  raise(SIGTERM);
}

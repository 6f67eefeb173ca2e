// A program may define the library's hooks, replace new and delete, and use the hooks' names for other things.
// machine: virgo-fp32 cores=1
// machine: gemmini-int8 rv64
#include <cstddef>
#include <new>

extern "C" {
int printf(const char *, ...);
unsigned long clock();
unsigned long times(unsigned long *spent) { return spent[1] = spent[2] = spent[3] = 0, spent[0] = 42; }
}

float signal[3] = {1, 2, 3};
int link[2], pipe = 5;

alignas(16) static char arena[64];
static int made, deleted;
void *operator new(std::size_t) { return arena + 16 * made++; }
#pragma GCC diagnostic ignored "-Wpragmas"
#pragma GCC diagnostic ignored "-Wunknown-warning-option"
#pragma GCC diagnostic ignored "-Wsized-deallocation"
void operator delete(void *) noexcept { deleted++; }

int main() {
  int *volatile one = new int, *volatile many = new int[2], *volatile tried = new (std::nothrow) int;
  delete one, delete[] many, delete tried;
  printf("%lu %d, %d made, %d deleted\n", clock(), int(signal[2]) + link[1] + pipe, made, deleted);
}

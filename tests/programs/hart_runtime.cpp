// The RV64 hart's runtime: constructors, thread-local variables, the heap, doubles, and a report of any trap.
// machine: gemmini-int8 rv64
// status: 134
// finding: fault
#include <cmath>
#include <cstdio>

static thread_local int counter = 41;

static struct Greeter {
  Greeter() { std::puts("constructed"); }
} greeter;

int main() {
  double *volatile value = new double(2);
  std::printf("%d %.10f\n", ++counter, std::sqrt(*value));
  delete value;
  reinterpret_cast<void (*)()>(0x1000)();
}

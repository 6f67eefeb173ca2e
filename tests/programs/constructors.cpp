// Static objects are constructed once before any `main`, and destroyed once after the last. Also the C++ headers.
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <new>
#include <utility>

#include "support.h"

static_assert(std::is_same_v<decltype(exp(1.0f)), float> && std::is_same_v<decltype(std::pow(2.0f, 3.0f)), float>);
static_assert(std::is_same_v<decltype(exp(1)), double> && std::is_same_v<decltype(pow(2.0f, 3)), double>);
static_assert(std::is_same_v<decltype(std::abs(1.5f)), float> && sizeof(std::uint16_t) == 2);

static unsigned ready_mains, finished_mains, constructions, uses;

static void dawdle(int turns) {
  for (volatile int turn = 0; turn < turns; turn = turn + 1) {
  }
}

static struct Global {
  volatile bool ready = false;
  Global() {
    std::puts("constructed");
    dawdle(100);
    ready = true;
  }
  ~Global() { std::printf("destroyed after %u mains\n", finished_mains); }
} global;

__attribute__((constructor(101))) static void first() { std::puts("first"); }
__attribute__((destructor)) static void last() { std::puts("last"); }

struct Shape {
  virtual int sides() const = 0;
  virtual ~Shape() = default;
};

struct Square : Shape {
  volatile int built = 0;
  Square() {
    count(&constructions, 1);
    dawdle(20);
    built = 4;
  }
  int sides() const override { return built; }
};

static void use_local_static(int, void *) {
  static const Shape *const shape = new Square;
  count(&uses, shape->sides());
}

int main() {
  count(&ready_mains, global.ready);
  if (on_every_thread(use_local_static)) {
    std::printf("%u mains found it ready; %u construction, %u sides\n", ready_mains, constructions, uses);
    int *numbers = new int[2]{1, 2};
    std::swap(numbers[0], *new (numbers + 1) int(7));
    const auto [left, right] = std::make_pair(numbers[0], std::sqrt(6.25f));
    delete[] numbers;
    std::printf("%d %.1f %zu\n", left, right, std::strlen("four"));
  }
  dawdle(1000 * vx_core_id());
  count(&finished_mains, 1);
}

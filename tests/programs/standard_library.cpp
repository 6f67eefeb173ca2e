// The C++ library's headers work, and what would throw says so and aborts.
// machine: virgo-fp32 cores=1
// machine: gemmini-int8 rv64
// status: 134
#include <algorithm>
#include <array>
#include <atomic>
#include <cassert>
#include <climits>
#include <cmath>
#include <cstdio>
#include <limits>
#include <memory>
#include <numeric>
#include <tuple>
#include <vector>

struct alignas(64) Line {
  int words[16];
};

int main() {
  std::array<int, 40> numbers;
  std::generate(numbers.begin(), numbers.end(), [n = 0]() mutable { return n++ * 7 % 40; });
  std::vector<int> copy(numbers.begin(), numbers.end());
  std::sort(numbers.begin(), numbers.end());
  std::stable_sort(copy.begin(), copy.end(), [](int a, int b) { return a % 2 < b % 2; });
  assert(std::is_sorted(numbers.begin(), numbers.end()));
  std::printf("%d %d %d\n", std::accumulate(numbers.begin(), numbers.end(), 0), copy[1], copy[20]);

  static_assert(std::numeric_limits<int>::max() == INT_MAX && std::numeric_limits<long>::min() == LONG_MIN);
  static_assert(std::is_same_v<decltype(exp(1.0f)), float> && std::is_same_v<decltype(abs(1.0f)), float>);
  const auto [low, high] = std::make_tuple(std::clamp(9, 1, 5), std::numeric_limits<float>::infinity());
  std::atomic<int> count{low};
  const auto shared = std::make_shared<int>(++count), other = shared;
  const auto line = std::make_unique<Line>();
  std::printf("%d %ld %d %d\n", *other, shared.use_count(), std::isinf(high), int(uintptr_t(line.get()) % 64));
  return numbers.at(copy.size());
}

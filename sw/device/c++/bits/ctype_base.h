// Stands in for the host's, as c++locale.h does.
#pragma once
#pragma GCC system_header

namespace std {
struct ctype_base {
  typedef const int *__to_type;
  typedef unsigned short mask;
  static const mask upper = 1, lower = 2, alpha = 4, digit = 8, xdigit = 16, space = 32, print = 64, cntrl = 128;
  static const mask punct = 256, blank = 512, alnum = alpha | digit, graph = alnum | punct;
};
}  // namespace std

// Stands in for the host's, which needs glibc. There are no locales or streams, but <iterator> and <complex> name them.
#pragma once
#pragma GCC system_header
#include <clocale>

#define _GLIBCXX_NUM_CATEGORIES 0

namespace std {
typedef int *__c_locale;
int __convert_from_v(const __c_locale &, char *, int, const char *, ...);
}  // namespace std

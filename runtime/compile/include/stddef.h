#pragma once

#define offsetof(type, member) ((size_t)__INTADDR__(&((type *)0)->member))

typedef decltype(nullptr) nullptr_t;

namespace std {
using ::nullptr_t, ::ptrdiff_t, ::size_t;
}

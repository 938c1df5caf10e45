#pragma once

namespace std {
using ::clock, ::clock_t;
}

// Posts from Visual Studio wait for a key before they end. Nobody is there to press one.
#pragma once
#include <stdio.h>

inline int getch() { return '\r'; }
inline int _getch() { return '\r'; }

// Turns a crash of the program's host code into a finding with its line.
#pragma once

void crash_catch(void);

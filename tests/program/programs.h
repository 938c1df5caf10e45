#pragma once

#include "tests/support/session.h"

// Runs a file of the tree where it lies.
Report *run_program_file(const char *path, RequestAction action);

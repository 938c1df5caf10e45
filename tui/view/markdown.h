// A run as a post for a forum: the source, what it ran on, and what came of it.
#pragma once

#include "runtime/report/report.h"
#include "runtime/report/request.h"

char *markdown_post(const Request *request, const Report *report);

// What the files that walk a record's table share.
#pragma once

#include "runtime/report/record.h"

#define MEMBER(Type, record, field) (*(Type *)((char *)(record) + (field)->offset))

bool field_is_set(const Field *field, const void *record);

#include "runtime/source/axes.h"

#include <inttypes.h>

#include "runtime/source/plan.h"

#define EVERY_BLOCK_SIZE "block=32..1024+32"
#define USUAL_BLOCK_SHAPES \
    "block=8x4,8x8,16x4,16x8,16x16,16x32,32x2,32x4,32x8,32x16,32x32,64x2,64x4,64x8,128x2,128x4"

const char *axes_usual(const Request *request)
{
    g_autoptr(Plan) plan = plan_parse(request->source, strlen(request->source));
    EACH (Step, step, plan->steps)
        if (step->kind == STEP_LAUNCH && (!request->line || step->line == request->line))
            return g_regex_match_simple("^dim3\\s*\\(.*,", step->block.text, 0, 0) ? USUAL_BLOCK_SHAPES
                                                                                   : EVERY_BLOCK_SIZE;
    return EVERY_BLOCK_SIZE;
}

// A..B counts by ones, A..B+S by S, and A..BxF multiplies by F. Returns what is wrong, or NULL.
static const char *add_values(GPtrArray *values, const char *item)
{
    if (!strstr(item, "..")) {
        g_ptr_array_add(values, g_strdup(item));
        return *item ? NULL : "a value is missing";
    }
    g_auto(GStrv) parts =
        g_regex_split_simple("^(\\d{1,12})\\.\\.(\\d{1,12})(?:([+x])(\\d{1,6}))?$", item, 0, 0);
    if (g_strv_length(parts) < 4)
        return "a range is written 1..8, 32..1024+32 or 32..1024x2";
    int64_t first = g_ascii_strtoll(parts[1], NULL, 10), last = g_ascii_strtoll(parts[2], NULL, 10);
    int64_t step = *parts[3] ? g_ascii_strtoll(parts[4], NULL, 10) : 1;
    bool multiplies = *parts[3] == 'x';
    if (first > last || (multiplies ? first * step : first + step) <= first)
        return "a range has to rise";
    for (int64_t value = first; value <= last && values->len <= MAX_SWEEP_POINTS;
         value = multiplies ? value * step : value + step)
        g_ptr_array_add(values, g_strdup_printf("%" PRId64, value));
    return NULL;
}

// Commas inside brackets belong to a value, as in cover(w, h).
static const char *read_values(GPtrArray *values, const char *text)
{
    int depth = 0;
    for (const char *start = text, *at = text;; at++) {
        depth += (*at == '(') - (*at == ')');
        if (*at && (*at != ',' || depth > 0))
            continue;
        g_autofree char *item = g_strstrip(g_strndup(start, at - start));
        const char *mistake = add_values(values, item);
        if (mistake || !*at)
            return mistake;
        start = at + 1;
    }
}

static const char *check_axis(const char *name, const GPtrArray *values, GHashTable *names)
{
    if (!g_hash_table_add(names, g_strdup(name)))
        return "that name is swept already";
    if (g_str_equal(name, "maxrregcount"))
        EACH (char, value, values)
            if (!g_ascii_string_to_unsigned(value, 10, 1, MAX_REGISTERS_ASKED, NULL, NULL))
                return "a thread may have from 1 to " G_STRINGIFY(MAX_REGISTERS_ASKED) " registers";
    return NULL;
}

static GPtrArray *points_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
}

static GPtrArray *crossed(const GPtrArray *points, const char *name, const GPtrArray *values)
{
    GPtrArray *more = points_new();
    EACH (void, point, points) {
        EACH (char, value, values) {
            g_autoptr(GStrvBuilder) settings = g_strv_builder_new();
            g_autofree char *setting = g_strconcat(name, "=", value, NULL);
            g_strv_builder_addv(settings, (const char **)point);
            g_strv_builder_add(settings, setting);
            g_ptr_array_add(more, g_strv_builder_end(settings));
        }
    }
    return more;
}

GPtrArray *axes_points(const Request *request, GPtrArray *findings)
{
    g_autoptr(GPtrArray) points = points_new();
    g_autoptr(GHashTable) names = names_new();
    g_ptr_array_add(points, g_new0(char *, 1));
    char *usual[] = {(char *)axes_usual(request), NULL};
    for (GStrv axis = request->axes && *request->axes ? request->axes : usual; *axis; axis++) {
        g_auto(GStrv) sides = g_strsplit(*axis, "=", 2);
        g_autoptr(GPtrArray) values = g_ptr_array_new_with_free_func(g_free);
        const char *mistake = g_regex_match_simple("^[A-Za-z_]\\w*=", *axis, G_REGEX_RAW, 0)
                                  ? read_values(values, sides[1])
                                  : "it is not NAME=VALUES, such as block=64,128,256";
        mistake = mistake ? mistake : check_axis(sides[0], values, names);
        if (!mistake && points->len * values->len > MAX_SWEEP_POINTS)
            mistake = "a sweep may have " G_STRINGIFY(MAX_SWEEP_POINTS) " points at most";
        if (mistake) {
            finding_add(findings, SEVERITY_ERROR, "usage", 0, "%s cannot be swept: %s.", *axis, mistake);
            return NULL;
        }
        g_autoptr(GPtrArray) fewer = points;
        points = crossed(fewer, sides[0], values);
    }
    return g_steal_pointer(&points);
}

Request *axes_request_at(const Request *request, GStrv settings)
{
    Request *point = record_copy(&request_type, request);
    point->action = ACTION_RUN;
    point->bench = point->is_sweep_point = true;
    point->checks_after = false;
    point->once = false; // more points follow, and a fault needs a spare
    g_clear_pointer(&point->axes, g_strfreev);
    g_autoptr(GStrvBuilder) named = g_strv_builder_new();
    if (point->settings)
        g_strv_builder_addv(named, (const char **)point->settings);
    for (; *settings; settings++) {
        const char *value = strchr(*settings, '=') + 1;
        char **part = g_str_has_prefix(*settings, "block=")    ? &point->block
                      : g_str_has_prefix(*settings, "grid=")   ? &point->grid
                      : g_str_has_prefix(*settings, "shared=") ? &point->shared
                                                               : NULL;
        if (part) {
            g_free(*part);
            *part = g_strdup(value);
        } else if (g_str_has_prefix(*settings, "maxrregcount=")) {
            point->max_registers = (int)g_ascii_strtoll(value, NULL, 10);
        } else {
            g_strv_builder_add(named, *settings);
        }
    }
    g_strfreev(point->settings);
    point->settings = g_strv_builder_end(named);
    return point;
}

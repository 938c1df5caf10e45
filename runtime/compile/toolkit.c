// A place is a folder that may hold a toolkit; a layout is one way that installers arrange it there.
// A toolkit that a variable names is taken as it is. Among the others, the first with all its headers
// wins, because PyTorch and the like bring an NVRTC with few of them or none.
#include "runtime/compile/toolkit.h"

#include <glib/gstdio.h>
#include <glob.h>
#include <stdlib.h>

#ifdef __aarch64__
#define TARGET "targets/{sbsa,aarch64}-linux"
#else
#define TARGET "targets/x86_64-linux"
#endif
#define WHEELS "{lib/python3*/{site,dist}-packages/,}nvidia"

static const struct {
    const char *libraries; // from the place
    const char *headers;   // from the libraries
} layouts[] = {
    {TARGET "/lib", "../include"},
    {"{lib64,lib}", "../include"},
    {"lib/" MULTIARCH, "../../include"},
    {WHEELS "/cu1[3-9]/lib", "../include"},
    {WHEELS "/cuda_nvrtc/lib", "../../{cuda_runtime,cuda_nvrtc,cuda_nvcc,cuda_cccl,curand}/include"},
};

static const char *const expected_headers[] = {"nvrtc.h", "cuda.h", "cuda_occupancy.h", "crt/host_defines.h",
                                               "cub/cub.cuh"};

typedef struct {
    const ToolkitSearch *search;
    Toolkit *chosen;
    Toolkit *incomplete; // the first of them, for want of a better one
    GString *passed_over;
} Progress;

// The paths that match `pattern` under `folder`, whose own name may hold any character.
static GStrv matches(const char *folder, const char *pattern)
{
    g_autoptr(GString) whole = g_string_new(NULL);
    for (const char *at = folder; *at; at++)
        g_string_append_printf(whole, "%s%c", strchr("*?[{\\", *at) ? "\\" : "", *at);
    g_string_append_printf(whole, "/%s", pattern);
    glob_t found = {};
    glob(whole->str, GLOB_BRACE, NULL, &found);
    GStrv paths = found.gl_pathc ? g_strdupv(found.gl_pathv) : g_new0(char *, 1);
    globfree(&found);
    return paths;
}

static GStrv include_folders(const char *libraries, const char *pattern)
{
    g_autoptr(GStrvBuilder) folders = g_strv_builder_new();
    g_autofree char *with_cccl = g_strconcat(pattern, "{,/cccl}", NULL);
    g_auto(GStrv) found = matches(libraries, with_cccl);
    for (GStrv path = found; *path; path++) {
        g_autofree char *tidy = g_canonicalize_filename(*path, NULL);
        g_strv_builder_add(folders, tidy);
    }
    return g_strv_builder_end(folders);
}

// The newest NVRTC in a folder. Only its builtins carry the minor version in their name.
static Toolkit *toolkit_in(const char *libraries, const char *headers)
{
    g_auto(GStrv) builtins = matches(libraries, "libnvrtc-builtins.so.[0-9]*.[0-9]*");
    Toolkit newest = {};
    for (GStrv path = builtins; *path; path++) {
        char *dot;
        int major = (int)strtol(g_strrstr(*path, ".so.") + strlen(".so."), &dot, 10);
        int version = major * 100 + (int)strtol(dot + 1, NULL, 10);
        // All of CUDA 11 shares the name of 11.2.
        g_autofree char *nvrtc =
            g_strdup_printf("%s/libnvrtc.so.%d%s", libraries, major, major == 11 ? ".2" : "");
        if (version > newest.version && g_file_test(nvrtc, G_FILE_TEST_EXISTS)) {
            g_free(newest.nvrtc);
            newest = (Toolkit){.nvrtc = g_steal_pointer(&nvrtc), .version = version};
        }
    }
    if (!newest.nvrtc)
        return NULL;
    newest.include_folders = include_folders(libraries, headers);
    return g_memdup2(&newest, sizeof newest);
}

static const char *missing_header(const Toolkit *toolkit)
{
    for (size_t i = 0; i < G_N_ELEMENTS(expected_headers); i++)
        if (!toolkit_header_folder(toolkit, expected_headers[i]))
            return expected_headers[i];
    return NULL;
}

G_GNUC_PRINTF(2, 3) static void pass_over(Progress *progress, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *reason = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!strstr(progress->passed_over->str, reason))
        g_string_append_printf(progress->passed_over, " %s", reason);
}

static void consider(Progress *progress, Toolkit *found, bool named)
{
    g_autoptr(Toolkit) toolkit = found;
    const char *missing = missing_header(toolkit);
    if (toolkit->version < OLDEST_TOOLKIT)
        pass_over(progress, "The one in %s is %d.%d.", toolkit->root, toolkit->version / 100,
                  toolkit->version % 100);
    else if (missing && progress->search->for_building)
        pass_over(progress, "The one in %s lacks %s.", toolkit->root, missing);
    else if (!missing || named)
        progress->chosen = g_steal_pointer(&toolkit);
    else if (!progress->incomplete)
        progress->incomplete = g_steal_pointer(&toolkit);
}

// Says whether there was any NVRTC, of use or not.
static bool look_in(Progress *progress, const char *place, const char *found_by, bool named)
{
    bool any = false;
    for (size_t i = 0; i < G_N_ELEMENTS(layouts) && !progress->chosen; i++) {
        g_auto(GStrv) folders = matches(place, layouts[i].libraries);
        for (GStrv folder = folders; *folder && !progress->chosen; folder++) {
            Toolkit *toolkit = toolkit_in(*folder, layouts[i].headers);
            if (!toolkit)
                continue;
            any = true;
            toolkit->root = g_canonicalize_filename(place, NULL);
            toolkit->found_by = g_strdup(found_by);
            consider(progress, toolkit, named);
        }
    }
    return any;
}

static const char *variable(const Progress *progress, const char *name)
{
    const char *value = g_environ_getenv(progress->search->environment, name);
    return value && *value ? value : NULL;
}

static void look_at_variable(Progress *progress, const char *name, bool named)
{
    const char *value = variable(progress, name);
    if (!value || progress->chosen)
        return;
    g_autofree char *place = g_canonicalize_filename(value, NULL);
    if (!look_in(progress, place, name, named) && named)
        pass_over(progress, "%s is %s, which has none.", name, value);
}

static int newest_first(const void *left, const void *right)
{
    return strverscmp(*(char *const *)right, *(char *const *)left);
}

static void look_under(Progress *progress, const char *folder, const char *pattern, const char *found_by)
{
    if (!folder || progress->chosen)
        return;
    g_auto(GStrv) places = matches(folder, pattern);
    qsort(places, g_strv_length(places), sizeof *places, newest_first);
    for (GStrv place = places; *place; place++)
        look_in(progress, *place, found_by, false);
}

// Looks in the installation of each `program` on PATH, behind any symbolic link.
static void look_along_path(Progress *progress, const char *program)
{
    const char *path = variable(progress, "PATH");
    g_auto(GStrv) folders = g_strsplit(path ? path : "", ":", -1);
    for (GStrv folder = folders; *folder && !progress->chosen; folder++) {
        g_autofree char *link = g_build_filename(*folder, program, NULL);
        g_autofree char *real = realpath(link, NULL);
        if (real) {
            g_autofree char *place = g_canonicalize_filename("../..", real);
            look_in(progress, place, "PATH", false);
        }
    }
}

static void look_everywhere(Progress *progress)
{
    const char *system = progress->search->system_root;
    g_autofree char *beside = g_path_get_dirname(progress->search->binary);
    g_autofree char *above = g_path_get_dirname(beside);
    look_at_variable(progress, "CUDA_HOME", true);
    look_at_variable(progress, "CUDA_PATH", true);
    // The set-up fetches this one only where the machine's own does not suit, so it comes before them.
    look_under(progress, above, ".toolkit", "the set-up");
    look_under(progress, beside, ".toolkit", "the set-up");
    look_along_path(progress, "nvcc");
    look_at_variable(progress, "CONDA_PREFIX", false);
    look_at_variable(progress, "VIRTUAL_ENV", false);
    static const char *const usual[] = {
        "usr/local/cuda", "usr/local/cuda-*", "opt/cuda", "opt/nvidia/hpc_sdk/*/*/cuda/[0-9]*", "usr",
        "usr/local",      "opt/conda"};
    for (size_t i = 0; i < G_N_ELEMENTS(usual); i++)
        look_under(progress, system, usual[i], "the usual places");
    look_along_path(progress, "python3");
    look_under(progress, variable(progress, "HOME"),
               "{.local,miniforge3,miniconda3,anaconda3,micromamba,.pyenv/versions/*}", "the home folder");
}

Toolkit *toolkit_search(const ToolkitSearch *search, GError **error)
{
    g_autoptr(GString) passed_over = g_string_new(NULL);
    Progress progress = {.search = search, .passed_over = passed_over};
    bool forced = variable(&progress, "WARPBOX_TOOLKIT") != NULL;
    if (forced)
        look_at_variable(&progress, "WARPBOX_TOOLKIT", true);
    else
        look_everywhere(&progress);
    g_autoptr(Toolkit) incomplete = progress.incomplete;
    if (progress.chosen || incomplete)
        return progress.chosen ? progress.chosen : g_steal_pointer(&incomplete);
    g_set_error(
        error, G_FILE_ERROR, G_FILE_ERROR_NOENT, "warpbox needs NVRTC 12.1 or later.%s %s", passed_over->str,
        forced ? "Point WARPBOX_TOOLKIT at a CUDA toolkit, or unset it."
               : "None was found by CUDA_HOME, CUDA_PATH or PATH, under /usr or /opt, or in a conda or "
                 "pip install. Run `make toolkit` in warpbox's folder, or set CUDA_HOME.");
    return NULL;
}

void toolkit_free(Toolkit *toolkit)
{
    g_free(toolkit->nvrtc);
    g_strfreev(toolkit->include_folders);
    g_free(toolkit->found_by);
    g_free(toolkit->root);
    g_free(toolkit);
}

const Toolkit *toolkit_find(GError **error)
{
    static Toolkit *toolkit;
    if (!toolkit) {
        g_autofree char *binary = g_file_read_link("/proc/self/exe", NULL);
        ToolkitSearch search = {.environment = environ, .binary = binary ? binary : ".", .system_root = ""};
        toolkit = toolkit_search(&search, error);
    }
    return toolkit;
}

char *toolkit_identity(const Toolkit *toolkit)
{
    GStatBuf status = {};
    g_stat(toolkit->nvrtc, &status);
    return g_strdup_printf("%s %ld %ld", toolkit->nvrtc, (long)status.st_size, (long)status.st_mtime);
}

const char *toolkit_header_folder(const Toolkit *toolkit, const char *header)
{
    for (GStrv folder = toolkit->include_folders; *folder; folder++) {
        g_autofree char *path = g_build_filename(*folder, header, NULL);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            return *folder;
    }
    return NULL;
}

char *toolkit_program(const Toolkit *toolkit, const char *name)
{
    g_autofree char *pattern = g_strconcat("{," WHEELS "/cu1[3-9]/}bin/", name, NULL);
    g_auto(GStrv) own = matches(toolkit->root, pattern);
    return *own ? g_strdup(*own) : g_find_program_in_path(name);
}

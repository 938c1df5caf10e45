// Nothing that a compile depends on can change without the cache noticing.
#include <glib/gstdio.h>
#include <unistd.h>
#include <utime.h>

#include "runtime/compile/cache.h"
#include "tests/support/screen.h"
#include "tests/support/session.h"

#define PRINTS_VALUE "#include <cstdio>\n#include <value.h>\nint main() { printf(\"%d\", VALUE); }\n"

static char *beside(const char *name)
{
    return g_build_filename(g_get_tmp_dir(), name, NULL);
}

static void add_to_path(const char *variable, const char *name)
{
    g_autofree char *folder = beside(name);
    g_autofree char *path = g_strjoin(":", folder, g_getenv(variable), NULL);
    g_setenv(variable, path, TRUE);
}

static void assert_prints(Request request, const char *output)
{
    request.action = ACTION_RUN;
    g_autoptr(Report) report = report_for(request);
    assert_clean(report);
    g_assert_cmpstr(report->output->str, ==, output);
}

// Of their paths.
static GPtrArray *cache_files(const char *kind)
{
    g_autofree char *folder = g_build_filename(g_get_user_cache_dir(), "warpbox", kind, NULL);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
    return paths;
}

static GStatBuf status_of(const char *path)
{
    GStatBuf status;
    g_assert_cmpint(g_stat(path, &status), ==, 0);
    return status;
}

// The second compile under the same includes makes it.
static char *precompiled_header(const char *source, const char *output)
{
    g_autofree char *other = g_strconcat(source, "int other;", NULL);
    assert_prints((Request){.source = other}, output);
    assert_prints((Request){.source = (char *)source}, output);
    g_autoptr(GPtrArray) files = cache_files("precompiled");
    EACH (char, path, files)
        if (status_of(path).st_size > 1 << 20)
            return g_strdup(path);
    g_error("no header was precompiled");
}

TEST(system_header, "/cache/an-edited-system-header-is-noticed")
{
    add_to_path("CPATH", "the $ystem's (own) #1");
    write_beside("the $ystem's (own) #1/value.h", "#define VALUE 1\n", -1);
    const char *source = PRINTS_VALUE;
    g_free(precompiled_header(source, "1"));
    g_autoptr(Session) session = session_new();
    g_assert_cmpfloat(session_run(session, source)->compile_ms, ==, 0);
    write_beside("the $ystem's (own) #1/value.h", "#define VALUE 2\n", -1);
    g_assert_cmpstr(session_run(session, source)->output->str, ==, "2");

    add_to_path("CPATH", "another");
    write_beside("another/value.h", "#define VALUE 3\n", -1);
    assert_prints((Request){.source = (char *)source}, "3");
}

TEST(own_header, "/cache/a-programs-edited-header-is-noticed")
{
    g_autofree char *folder = beside("library");
    for (int value = 1; value <= 3; value++) {
        g_autofree char *header = g_strdup_printf("#define VALUE %d\n", value);
        write_beside("library/value.h", header, -1);
        assert_prints((Request){.source = PRINTS_VALUE, .include_folders = (char *[]){folder, NULL}},
                      g_strchomp(header) + strlen("#define VALUE "));
    }
}

TEST(static_library, "/cache/a-rebuilt-library-is-noticed")
{
    add_to_path("LIBRARY_PATH", ".");
    static const char *const values[] = {"1", "2"};
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++) {
        char *make[] = {
            "sh", "-c",
            "echo \"int value() { return $0; }\" | g++ -x c++ -c -o v.o - && ar rc libvalue.a v.o",
            (char *)values[i], NULL};
        g_assert_true(g_spawn_sync(g_get_tmp_dir(), make, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL,
                                   NULL, NULL));
        assert_prints((Request){.source = "int value();\nint main() { printf(\"%d\", value()); }",
                                .libraries = (char *[]){"value", NULL}},
                      values[i]);
    }
}

TEST(options, "/cache/another-option-or-architecture-is-another-compile")
{
    char *sources[] = {
        "//@ launch k<<<1, 1>>>()\n__global__ void k() { printf(\"%d %d\", __CUDA_ARCH__, VALUE); }",
        "__global__ void k() { printf(\"%d \", __CUDA_ARCH__); }\n"
        "int main() { k<<<1, 1>>>(); cudaDeviceSynchronize(); printf(\"%d\", VALUE); }"};
    for (size_t i = 0; i < G_N_ELEMENTS(sources); i++) {
        Request request = {.source = sources[i], .defines = (char *[]){"VALUE=1", NULL}};
        assert_prints(request, "900 1");
        request.arch = "sm_80";
        assert_prints(request, "800 1");
        request.defines[0] = "VALUE=2";
        assert_prints(request, "800 2");
        request.settings = (char *[]){"VALUE=3", NULL};
        assert_prints(request, "800 3");
    }
}

// Puts a g++ first on the path that runs the real one with these shell words.
static void wrap_compiler(const char *words)
{
    static char *real;
    if (!real) {
        real = g_find_program_in_path("g++");
        add_to_path("PATH", "bin");
    }
    g_autofree char *wrapper = beside("bin/g++");
    g_autofree char *script = g_strdup_printf("#!/bin/sh\nexec %s %s \"$@\"\n", real, words);
    write_beside("bin/g++", script, -1);
    g_chmod(wrapper, 0700);
}

TEST(compiler, "/cache/another-compiler-is-another-compile")
{
    wrap_compiler("-DVALUE=1");
    g_free(precompiled_header("int main() { printf(\"%d\", VALUE); }", "1"));
    wrap_compiler("-DVALUE=2");
    g_free(precompiled_header("int main() { printf(\"%d\", VALUE); }", "2"));
}

static bool has_precompiled_header(void)
{
    g_autoptr(GPtrArray) files = cache_files("precompiled");
    EACH (char, path, files)
        if (g_str_has_suffix(path, ".stamps") && status_of(path).st_size > 0)
            return true;
    return false;
}

TEST(common_header, "/cache/a-first-program-reads-the-header-that-the-screen-prepared")
{
    g_autofree char *log = beside("headers");
    g_autofree char *listing = g_strdup_printf("-H 2>>'%s'", log);
    wrap_compiler(listing);
    g_autoptr(Session) session = session_new();
    session_submit(session, (Request){ACTION_RUN, .source = "__global__ void k() {}", .checks_after = true});
    session_wait(session, STAGE_DONE);
    for (gint64 since = g_get_monotonic_time(); !has_precompiled_header();)
        wait_a_moment(since, "the precompiled header");

    assert_prints((Request){.source = "#include <list>\nint main() { printf(\"new\"); }"}, "new");
    g_autofree char *headers = NULL;
    g_assert_true(g_file_get_contents(log, &headers, NULL, NULL));
    assert_contains(headers, "! ./warpbox_host.h.gch");
}

TEST(damaged_header, "/cache/a-damaged-precompiled-header-is-left-aside")
{
    g_autoptr(GString) source =
        g_string_new("#include <vector>\nint main() { printf(\"%zu\", std::vector<int>(3).size()); }\n");
    for (int round = 0; round < 2; round++) {
        g_autofree char *path = precompiled_header(g_string_append(source, "static_assert(1);\n")->str, "3");
        off_t size = status_of(path).st_size;
        g_assert_cmpint(truncate(path, size / 2), ==, 0);
        // The second time it is as long as before, as after a power cut.
        g_assert_cmpint(truncate(path, round ? size : size / 2), ==, 0);
        assert_prints((Request){.source = g_string_append(source, "static_assert(2);\n")->str}, "3");
    }
}

TEST(is_private, "/cache/only-its-owner-can-read-it")
{
    umask(0);
    g_free(precompiled_header("int main() {}", ""));
    static const char *const kinds[] = {"", "compiled", "precompiled"};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        g_autoptr(GPtrArray) files = cache_files(kinds[i]);
        g_assert_cmpuint(files->len, >, 0);
        EACH (char, path, files)
            g_assert_cmpint(status_of(path).st_mode & 077, ==, 0);
    }
}

// Four old files of that size, which take no room, are added.
static void fill_up(const char *kind, off_t size)
{
    g_autofree char *folder = g_build_filename(g_get_user_cache_dir(), "warpbox", kind, NULL);
    g_mkdir_with_parents(folder, 0700);
    for (int i = 0; i < 4; i++) {
        g_autofree char *path = g_strdup_printf("%s/old%d", folder, i);
        g_assert_true(g_file_set_contents(path, "", 0, NULL) && truncate(path, size) == 0);
        g_assert_cmpint(g_utime(path, &(struct utimbuf){i, i}), ==, 0);
    }
}

static void assert_within(const char *kind, off_t most)
{
    g_autoptr(GPtrArray) files = cache_files(kind);
    off_t total = 0;
    EACH (char, path, files) {
        total += status_of(path).st_size;
        g_assert_false(g_str_has_suffix(path, "old0"));
    }
    g_assert_cmpint(total, >, most / 2);
    g_assert_cmpint(total, <=, most);
}

TEST(bounded, "/cache/the-entries-used-longest-ago-make-room")
{
    fill_up("precompiled", 300 << 20);
    assert_prints((Request){.source = "int main() {}"}, "");
    assert_within("precompiled", 1 << 30);

    // Small entries sweep only now and then; one this large always does.
    enum { LARGE = 32 << 20 };
    fill_up("compiled", 100 << 20);
    CompileResult result = {true,
                            .log = g_strdup(""),
                            g_bytes_new("", 0),
                            g_bytes_new_take(g_malloc0(LARGE), LARGE),
                            .library = g_bytes_new("", 0),
                            g_bytes_new("", 0)};
    Compiled *compiled = compiled_new("large", g_memdup2(&result, sizeof result), "a.cu");
    cache_add(compiled, true);
    compiled_unref(compiled);
    cache_flush();
    assert_within("compiled", 256 << 20);
}

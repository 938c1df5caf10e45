// Toolkit discovery, in made-up trees of empty files.
#include "runtime/compile/toolkit.h"
#include "tests/support/test.h"

#include <unistd.h>

#define HEADERS "nvrtc.h cuda.h cuda_occupancy.h crt/host_defines.h "
#define CUB_12 "cub/cub.cuh"
#define CUB_13 "cccl/cub/cub.cuh"
#define SITE "lib/python3.12/site-packages/nvidia/"
#ifdef __aarch64__
#define TARGET "targets/sbsa-linux/"
#define DEBIAN_LIBRARIES "usr/lib/aarch64-linux-gnu"
#else
#define TARGET "targets/x86_64-linux/"
#define DEBIAN_LIBRARIES "usr/lib/x86_64-linux-gnu"
#endif

// Its name has characters that a glob would take for its own.
static const char *tree(void)
{
    static char *path;
    if (!path)
        path = g_dir_make_tmp("tree [1] {a,b}-XXXXXX", NULL);
    return path;
}

static void add_files(const char *folder, const char *names)
{
    g_auto(GStrv) each = g_strsplit(names, " ", -1);
    for (GStrv name = each; *name; name++) {
        g_autofree char *path = g_build_filename(tree(), folder, *name, NULL);
        g_autofree char *parent = g_path_get_dirname(path);
        g_mkdir_with_parents(parent, 0700);
        g_assert_true(!**name || g_file_set_contents(path, "", 0, NULL));
    }
}

static void add_nvrtc(const char *folder, int major, int minor)
{
    g_autofree char *names =
        g_strdup_printf("libnvrtc.so.%d libnvrtc-builtins.so.%d.%d", major, major, minor);
    add_files(folder, names);
}

static void add_toolkit(const char *root, int major, int minor)
{
    g_autofree char *libraries = g_build_filename(root, "lib64", NULL);
    g_autofree char *headers = g_build_filename(root, "include", NULL);
    add_nvrtc(libraries, major, minor);
    add_files(headers, major == 12 ? HEADERS CUB_12 : HEADERS CUB_13);
}

// `variables` is like "CUDA_HOME=a PATH=b/bin", with paths inside the tree.
static Toolkit *search_with(const char *variables, bool for_building, GError **error)
{
    g_auto(GStrv) settings = g_strsplit(variables, " ", -1);
    for (GStrv setting = settings; *setting; setting++) {
        g_auto(GStrv) parts = g_strsplit(*setting, "=", 2);
        g_free(*setting);
        *setting = g_strdup_printf("%s=%s/%s", parts[0], tree(), parts[1]);
    }
    g_autofree char *binary = g_build_filename(tree(), "checkout/build/warpbox", NULL);
    return toolkit_search(&(ToolkitSearch){settings, binary, tree(), for_building}, error);
}

static void assert_finds(const char *variables, const char *root, int version)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Toolkit) toolkit = search_with(variables, false, &error);
    g_assert_no_error(error);
    g_assert_cmpstr(toolkit->root + strlen(tree()) + 1, ==, root);
    g_assert_cmpint(toolkit->version, ==, version);
    g_assert_true(g_file_test(toolkit->nvrtc, G_FILE_TEST_EXISTS));
}

static void assert_fails(const char *variables, bool for_building, const char *reason)
{
    g_autoptr(GError) error = NULL;
    g_assert_null(search_with(variables, for_building, &error));
    assert_contains(error->message, reason);
}

TEST(order, "/toolkit/places-are-tried-in-order")
{
    add_toolkit("opt/cuda", 12, 2);
    assert_finds("", "opt/cuda", 1202);
    add_toolkit("usr/local/cuda-12.9", 12, 9);
    add_toolkit("usr/local/cuda-12.10", 12, 10);
    assert_finds("", "usr/local/cuda-12.10", 1210);
    add_toolkit("elsewhere", 13, 0);
    add_files("elsewhere/bin", "nvcc");
    add_files("links", "other");
    g_autofree char *link = g_build_filename(tree(), "links/nvcc", NULL);
    g_assert_cmpint(symlink("../elsewhere/bin/nvcc", link), ==, 0);
    assert_finds("PATH=links", "elsewhere", 1300);
    add_toolkit("checkout/.toolkit", 13, 2);
    assert_finds("PATH=links", "checkout/.toolkit", 1302);
    assert_finds("CUDA_PATH=elsewhere", "elsewhere", 1300);
    assert_finds("CUDA_PATH=elsewhere CUDA_HOME=opt/cuda", "opt/cuda", 1202);
    assert_finds("CUDA_HOME=stale", "checkout/.toolkit", 1302);
    assert_finds("CUDA_HOME=opt/cuda WARPBOX_TOOLKIT=elsewhere", "elsewhere", 1300);
    assert_fails("WARPBOX_TOOLKIT=stale", false, "stale, which has none");
}

static void assert_complete(const char *variables)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Toolkit) toolkit = search_with(variables, true, &error);
    g_assert_no_error(error);
    g_assert_nonnull(toolkit_header_folder(toolkit, "cub/cub.cuh"));
}

TEST(layouts, "/toolkit/conda-pip-and-debian-layouts")
{
    add_nvrtc("conda/lib", 13, 2);
    add_nvrtc("conda/" TARGET "lib", 13, 2);
    add_files("conda/" TARGET "include", HEADERS CUB_13);
    assert_complete("CONDA_PREFIX=conda");

    add_nvrtc("new/" SITE "cu13/lib", 13, 0);
    add_files("new/" SITE "cu13/include", HEADERS CUB_13);
    assert_complete("VIRTUAL_ENV=new");

    add_nvrtc("home/.local/" SITE "cuda_nvrtc/lib", 12, 4);
    add_files("home/.local/" SITE, "cuda_nvrtc/include/nvrtc.h cuda_runtime/include/cuda.h "
                                   "cuda_runtime/include/cuda_occupancy.h cuda_cccl/include/cub/cub.cuh "
                                   "cuda_nvcc/include/crt/host_defines.h");
    assert_complete("HOME=home");

    add_nvrtc(DEBIAN_LIBRARIES, 12, 4);
    add_files("usr/include", HEADERS CUB_12);
    assert_complete("");
}

TEST(headerless, "/toolkit/one-without-headers-is-a-last-resort")
{
    add_nvrtc("torch/lib", 12, 8);
    assert_finds("CONDA_PREFIX=torch", "torch", 1208);
    assert_fails("CONDA_PREFIX=torch", true, "torch lacks nvrtc.h");
    add_toolkit("usr/local/cuda", 12, 1);
    assert_finds("CONDA_PREFIX=torch", "usr/local/cuda", 1201);
    assert_finds("CUDA_HOME=torch", "torch", 1208);
}

TEST(none, "/toolkit/the-error-says-what-to-do")
{
    assert_fails("", false, "make toolkit");
    add_toolkit("usr/local/cuda", 12, 0);
    assert_fails("", false, "usr/local/cuda is 12.0");
}

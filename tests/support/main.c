#include "runtime/engine/roles.h"
#include "tests/support/test.h"

typedef struct {
    const char *path;
    GTestFunc function;
    GTestDataFunc of_file;
    const char *folder, *suffix;
} Test;

static GArray *tests;

static void add(Test test)
{
    if (!tests)
        tests = g_array_new(FALSE, FALSE, sizeof(Test));
    g_array_append_val(tests, test);
}

void test_register(const char *path, GTestFunc function)
{
    add((Test){path, .function = function});
}

void test_register_files(const char *path, const char *folder, const char *suffix, GTestDataFunc function)
{
    add((Test){path, NULL, function, folder, suffix});
}

static void add_files(const Test *test)
{
    g_autoptr(GDir) listing = g_dir_open(test->folder, 0, NULL);
    g_assert_nonnull(listing);
    for (const char *file; (file = g_dir_read_name(listing));) {
        if (!g_str_has_suffix(file, test->suffix))
            continue;
        char *name = g_strndup(file, strlen(file) - strlen(test->suffix));
        g_autofree char *path = g_strconcat(test->path, "/", name, NULL);
        g_test_add_data_func_full(path, name, test->of_file, g_free);
    }
}

const char *test_device(void)
{
    const char *device = g_getenv("WARPBOX_TEST_DEVICE");
    return device ? device : "cpu";
}

int main(int argc, char **argv)
{
    // A test that holds a client starts its engine from this binary.
    RoleMain role = argc > 1 ? role_named(argv[1]) : NULL;
    if (role)
        return role(argc, argv);
    g_test_init(&argc, &argv, NULL);
    for (guint i = 0; i < tests->len; i++) {
        const Test *test = &g_array_index(tests, Test, i);
        if (test->function)
            g_test_add_func(test->path, test->function);
        else
            add_files(test);
    }
    return g_test_run();
}

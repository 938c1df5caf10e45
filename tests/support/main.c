#include "runtime/engine/roles.h"
#include "tests/support/test.h"

typedef struct {
    const char *path;
    GTestFunc function;
} Test;

static GArray *tests;

void test_register(const char *path, GTestFunc function)
{
    if (!tests)
        tests = g_array_new(FALSE, FALSE, sizeof(Test));
    Test test = {path, function};
    g_array_append_val(tests, test);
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
        g_test_add_func(test->path, test->function);
    }
    return g_test_run();
}

#include "runtime/compile/survey.h"
#include "tests/support/test.h"

#include <sys/wait.h>

static char *doctor(const char *command, int expected_status)
{
    char *output;
    int status;
    g_assert_true(g_spawn_command_line_sync(command, &output, NULL, &status, NULL));
    g_assert_cmpint(WEXITSTATUS(status), ==, expected_status);
    return output;
}

static bool part_is_ok(const char *json_text, const char *name)
{
    json_auto_t *json = json_loads(json_text, 0, NULL);
    size_t index;
    json_t *part;
    json_array_foreach(json_object_get(json, "parts"), index, part)
    {
        if (g_str_equal(json_string_value(json_object_get(part, "name")), name))
            return json_is_true(json_object_get(part, "ok"));
    }
    g_error("no %s in %s", name, json_text);
}

TEST(healthy, "/doctor/a-gpu-and-a-terminal-are-not-required")
{
    g_autofree char *json = doctor("env CUDA_VISIBLE_DEVICES= TERM=dumb build/warpbox doctor --json", 0);
    g_assert_true(part_is_ok(json, "NVRTC"));
    g_assert_true(part_is_ok(json, "CUB"));
    g_assert_false(part_is_ok(json, "GPU"));
    g_assert_false(part_is_ok(json, "terminal"));
}

TEST(without_nvrtc, "/doctor/without-nvrtc-exits-3-and-says-why")
{
    g_autofree char *text = doctor("env WARPBOX_TOOLKIT=/no/such/folder TERM=xterm build/warpbox doctor", 3);
    assert_contains(text, "MISSING  NVRTC");
    assert_contains(text, "WARPBOX_TOOLKIT is /no/such/folder");
    assert_contains(text, "ok       terminal   xterm, 8 colours");
}

TEST(mismatch, "/doctor/nvrtc-must-suit-driver-and-gpu")
{
    static const int numbers[] = {75, 80, 90};
    g_autoptr(GArray) targets = g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(int)), numbers, 3);
    g_assert_null(survey_mismatch(1302, targets, 1300, 90));
    g_assert_null(survey_mismatch(1201, targets, 1300, 80));
    g_autofree char *old_driver = survey_mismatch(1300, targets, 1209, 90);
    assert_contains(old_driver, "CUDA 12 at most, and NVRTC is 13.0");
    g_autofree char *old_gpu = survey_mismatch(1300, targets, 1300, 61);
    assert_contains(old_gpu, "sm_61");
}

TEST(with_gpu, "/gpu/doctor-finds-driver-and-gpu")
{
    g_autofree char *json = doctor("build/warpbox doctor --json", 0);
    g_assert_true(part_is_ok(json, "driver"));
    g_assert_true(part_is_ok(json, "GPU 0"));
}

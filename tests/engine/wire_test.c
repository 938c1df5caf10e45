#include "tests/support/session.h"

static Report *full_report(void)
{
    return run_source("//@ buffer float x[40] = i\n//@ launch k<<<1, 32>>>(x)\n//@ expect x == 0\n"
                      "__global__ void k(float *x) { printf(\"é\"); }");
}

static GByteArray *framed(const Report *report)
{
    g_autoptr(Message) message = message_new("news", G_MAXINT64, &report_type, report);
    g_autoptr(GBytes) part = g_bytes_new("a\0b", 3);
    message_attach(message, part);
    GByteArray *bytes = g_byte_array_new();
    message_encode(message, bytes);
    return bytes;
}

TEST(round_trip, "/wire/a-report-arrives-whole-and-not-before")
{
    g_autoptr(Report) report = full_report();
    g_autoptr(GByteArray) bytes = framed(report);
    gssize used;
    for (guint size = 0; size < bytes->len; size++) {
        g_assert_null(message_decode(bytes->data, size, &used));
        g_assert_cmpint(used, ==, 0);
    }
    g_autoptr(Message) message = message_decode(bytes->data, bytes->len, &used);
    g_assert_cmpint(used, ==, bytes->len);
    g_assert_cmpint(message->id, ==, G_MAXINT64);
    g_assert_cmpmem(g_bytes_get_data(message->parts->pdata[0], NULL), 3, "a\0b", 3);
    g_autoptr(Report) copy = message_record(message, &report_type);
    g_autofree char *before = report_to_json_text(report);
    g_autofree char *after = report_to_json_text(copy);
    g_assert_cmpstr(before, ==, after);
    assert_contains(after, "\"first\": [0, 1, 2");
}

TEST(empty_setting, "/wire/an-empty-setting-is-left-out-of-json")
{
    g_autoptr(SweepPoint) point = sweep_point_new();
    point->settings = g_strsplit(",n=3", ",", -1);
    json_auto_t *json = record_to_json(&sweep_point_type, point);
    g_autofree char *text = json_dumps(json_object_get(json, "settings"), JSON_COMPACT);
    g_assert_cmpstr(text, ==, "{\"n\":3}");
}

TEST(damage, "/wire/damaged-records-give-valid-text")
{
    g_autoptr(Report) report = full_report();
    g_autoptr(GBytes) wire = record_to_wire(&report_type, report);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 500; round++) {
        gint32 size = g_rand_int_range(random, 1, (gint32)g_bytes_get_size(wire));
        guint8 *bytes = g_memdup2(g_bytes_get_data(wire, NULL), size);
        bytes[g_rand_int_range(random, 0, size)] = (guint8)g_rand_int(random);
        g_autoptr(GBytes) damaged = g_bytes_new_take(bytes, size);
        g_autoptr(Report) copy = record_merge(&report_type, report_new(), damaged);
        g_assert_true(g_utf8_validate(copy->output->str, (gssize)copy->output->len, NULL));
        EACH (Finding, finding, copy->findings)
            g_assert_true(!finding->message || g_utf8_validate(finding->message, -1, NULL));
    }
}

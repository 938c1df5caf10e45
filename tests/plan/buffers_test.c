#include <math.h>

#include "tests/support/session.h"

TEST(types, "/both/buffers/any-element-type")
{
    g_autoptr(Report) report =
        run_source("#include <cuda_fp16.h>\n#include <cuda_bf16.h>\n#include <stdint.h>\ntypedef double "
                   "real;\nstruct Body { float3 at; char tag; real mass; short near[2]; };\n"
                   "//@ buffer half h[3] = i * 0.5\n//@ buffer __nv_bfloat16 b[3] = -i\n//@ buffer uint64_t "
                   "u[3] = ~0ull - i\n//@ buffer float4 v[2] = {i, 1, 2, 3}\n"
                   "//@ buffer int2 w[2] = 7\n//@ buffer Body p[2] = Body{{1, 2, 3}, 65, 0.1 * i, {4, "
                   "5}}\n//@ buffer real m[2][3] = row * 10 + col\n//@ buffer bool t[3] = i % 2\n"
                   "//@ expect h == i / 2.0\n//@ expect b ~= -i\n//@ expect v == make_float4(i, 1, 2, "
                   "3)\n//@ expect w == 7\n//@ expect p.mass == 0.1 * i\n"
                   "//@ expect p.at == {1, 2, 3}\n//@ expect p.near[1] == 5\n");
    assert_clean(report);
    g_assert_cmpuint(report->expects->len, ==, 7);
    g_assert_cmpstrv(buffer_named(report, "h")->first, ((char *[]){"0", "0.5", "1", NULL}));
    g_assert_cmpstr(buffer_named(report, "b")->min, ==, "-2");
    g_assert_cmpstr(buffer_named(report, "u")->min, ==, "18446744073709551613");
    g_assert_cmpstr(buffer_named(report, "u")->max, ==, "18446744073709551615");
    g_assert_cmpstr(buffer_named(report, "v")->first[1], ==, "(1, 1, 2, 3)");
    g_assert_cmpstr(buffer_named(report, "p")->first[1], ==,
                    "{at.x=1, at.y=2, at.z=3, tag=65, mass=0.1, near[0]=4, near[1]=5}");
    g_assert_cmpstrv(buffer_named(report, "m")->first, ((char *[]){"0", "1", "2", "10", "11", "12", NULL}));
    g_assert_cmpstrv(buffer_named(report, "t")->first, ((char *[]){"0", "1", "0", NULL}));
}

TEST(figures, "/both/buffers/figures-count-nan-and-never-written")
{
    g_autoptr(Report) report = run_source(
        "//@ let n = 3000001\n//@ buffer float x[n]\n//@ buffer unsigned char c[11]\n//@ buffer double "
        "d[5000]\n//@ launch k<<<cover(n), 256>>>(x, c)\n"
        "__global__ void k(float *x, unsigned char *c) { int i = blockIdx.x * 256 + threadIdx.x;\n"
        "if (i < 2000000) x[i] = i % 1000 == 0 ? nanf(\"\") : i % 1000 - 10; if (i < 4) c[i] = 0x7F; }");
    assert_clean(report);
    const BufferInfo *x = buffer_named(report, "x");
    g_assert_cmpint(x->nan, ==, 2000);
    g_assert_cmpint(x->unwritten, ==, 1000001);
    g_assert_cmpstr(x->min, ==, "-9");
    g_assert_cmpstr(x->max, ==, "989");
    g_assert_cmpfloat(x->mean, ==, 490);
    g_assert_true(x->plot->len == 256 && isnan(g_array_index(x->plot, double, 255)));
    g_assert_cmpint(buffer_named(report, "c")->unwritten, ==, 7);
    g_assert_cmpint(buffer_named(report, "d")->unwritten, ==, 5000);
    g_assert_null(buffer_named(report, "d")->min);
}

TEST(random_values, "/both/buffers/random-is-the-same-everywhere")
{
    g_autoptr(Report) report = run_source("//@ buffer float x[10000] = random()\n//@ buffer float y[10000] = "
                                          "random() - random()\n//@ expect x == random()\n");
    assert_clean(report);
    g_assert_cmpstr(buffer_named(report, "x")->first[1], ==, "0.3592434");
    g_assert_cmpfloat_with_epsilon(buffer_named(report, "x")->mean, 0.5, 0.01);
    g_assert_cmpfloat(g_ascii_strtod(buffer_named(report, "y")->max, NULL), >, 0.9);
}

TEST(variables, "/both/buffers/the-files-variables-serve-and-start-afresh")
{
    g_autoptr(Session) session = session_new();
    for (int round = 0; round < 2; round++) {
        const Report *report = session_run(
            session,
            "namespace ns { __constant__ float weights[2][2]; }\nstatic __device__ int calls = "
            "10;\n__managed__ float last[2];\n"
            "__device__ float weight(int k) { return ns::weights[k / 2][k % 2]; }\n"
            "__global__ void k(float *y0) { y0[threadIdx.x] = weight(threadIdx.x); atomicAdd(&calls, 1); }\n"
            "//@ buffer float weights[2][2] = i + 1\n//@ buffer float y0[4]\n//@ launch k<<<1, 4>>>(y0)\n//@ "
            "expect y0 == weight(i)\n//@ expect y0 == i + 1\n"
            "//@ expect calls == 14\n//@ copy last, y0 + 2\n//@ expect last == calls - 11 + i\n");
        assert_clean(report);
        g_assert_cmpuint(report->expects->len, ==, 4);
        g_assert_cmpstr(buffer_named(report, "calls")->memory, ==, "variable");
    }
}

TEST(mismatches, "/both/expect/names-the-first-mismatches")
{
    g_autoptr(Report) report = run_source(
        "//@ buffer float m[3][100]\n//@ launch k<<<1, 290>>>(m)\n//@ expect m == i\n"
        "//@ buffer float2 v[4] = {1, i == 2 ? nanf(\"\") : 1}\n//@ expect v ~= 1\n//@ expect v.y == (i == 2 "
        "? nanf(\"\") : 1)\n"
        "//@ expect m ~= (i < 290 ? m[i] : nanf(\"\"))\n//@ buffer unsigned char c[2] = 44\n//@ expect c == "
        "300\n"
        "__global__ void k(float *m) { m[threadIdx.x] = threadIdx.x == 107 ? -0.1f : threadIdx.x; }");
    assert_finding(report, "expect", 3, "m[1][7] is -0.1, but should be 107. 11 of 300 elements are wrong.");
    g_assert_cmpstr(ITEM(Mismatch, ITEM(Expectation, report->expects, 0)->mismatches, 1)->got, ==,
                    "never written");
    assert_finding(report, "expect", 5, "v[2].y is NaN, but should be 1.");
    g_assert_true(ITEM(Expectation, report->expects, 2)->passed);
    assert_finding(report, "expect", 7, "m[2][90] was never written");
    assert_finding(report, "expect", 9, "c[0] is 44, but should be 300");
    g_assert_cmpint(report->exit_status, ==, EXIT_FINDING);
}

TEST(tolerance, "/both/expect/the-tolerance-scales-with-the-mean")
{
    // The mean of abs(want) is 50, so the first element may be off by 0.01 * (0 + 50).
    g_autoptr(Report) report = run_source("//@ buffer double x[2] = i ? 100 : 0.49\n//@ expect x ~= i * 100 "
                                          "within 0.01\n//@ expect x ~= i * 100 within 0.009\n"
                                          "//@ expect x ~= i ? 1 / 0.0 : 0.49 within 1\n");
    g_assert_true(ITEM(Expectation, report->expects, 0)->passed);
    g_assert_cmpint(ITEM(Expectation, report->expects, 1)->failed, ==, 1);
    g_assert_cmpint(ITEM(Expectation, report->expects, 2)->failed, ==, 1);
}

TEST(copies, "/both/copy/between-all-kinds-of-memory")
{
    g_autoptr(Report) report = run_source("//@ pageable int a[100] = i\n//@ pinned int b[100]\n//@ buffer "
                                          "int c[100]\n//@ pageable int d[100]\n//@ stream s\n"
                                          "//@ copy c, a\n//@ memset c + 50, 1, 10 * sizeof(int) on s\n//@ "
                                          "copy b, c on s\n//@ sync s\n//@ copy d + 1, b, sizeof(b) - 4\n"
                                          "//@ expect b == (i / 10 == 5 ? 0x01010101 : a[i])\n");
    assert_clean(report);
    g_assert_cmpint(buffer_named(report, "d")->unwritten, ==, 1);
    g_assert_cmpstr(buffer_named(report, "d")->first[3], ==, "2");
    g_assert_cmpuint(report->timeline->len, ==, 4);
}

TEST(bad_copies, "/both/copy/none-fails-silently")
{
    g_autoptr(Report) report = run_source(
        "//@ buffer float x[100] = 1\n//@ pageable double h[100] = 0\n//@ copy h, x\n//@ copy h, x + 90, 44\n"
        "//@ memset x + 400, 0, 4\n//@ memset h, 0\n//@ memset x, 0, -4\n//@ launch k<<<1, 1>>>(h)\n//@ "
        "expect x == 1\n__global__ void k(double *) {}");
    assert_finding(report, "bad-copy", 3, "h has 800 bytes and x has 400 bytes");
    assert_finding(report, "bad-copy", 4,
                   "44 bytes from x + 90 is refused: x holds 100 elements of 4 bytes, which leaves 40 bytes");
    assert_finding(report, "bad-copy", 5, "starts outside x");
    assert_finding(report, "host-pointer", 6, "pageable");
    assert_finding(report, "bad-copy", 7, "-4 bytes");
    assert_finding(report, "host-pointer", 8, "Argument 1 of k points into h");
    g_assert_true(ITEM(Expectation, report->expects, 0)->passed);
}

static void write_npy(const char *name, const char *header, const void *data, size_t bytes)
{
    g_autoptr(GString) file = g_string_new_len("\x93NUMPY\x01\x00", 8);
    g_string_append_c(g_string_append_c(file, (char)strlen(header)), 0);
    g_string_append_len(g_string_append(file, header), data, (gssize)bytes);
    write_beside(name, file->str, (gssize)file->len);
}

TEST(files, "/both/buffers/load-from-files")
{
    write_npy("a b.npy", "{'descr': '<f8', 'fortran_order': True, 'shape': (2, 3), }\n",
              (double[]){0, 3, 1, 4, 2, 5}, 48);
    write_npy("big.npy", "{'descr': '>i2', 'fortran_order': False, 'shape': (2,), }\n", "\x01\x00\x01\x01",
              4);
    write_beside("raw.bin", (int[]){0, 1}, 8);
    g_autoptr(Session) session = session_new();
    const Report *report =
        session_run(session, "//@ buffer float a[2][3] = file(\"a b.npy\")\n//@ pinned int b[2] = "
                             "file(\"big.npy\")\n//@ buffer int c[2] = file(\"raw.bin\")\n"
                             "//@ expect a == i\n//@ expect b == 256 + i\n//@ expect c == i\n");
    assert_clean(report);
    g_assert_cmpuint(report->expects->len, ==, 3);
    assert_finding(session_run(session, "//@ buffer float a[3][2] = file(\"a b.npy\")"), "file", 1,
                   "its shape is [2][3]");
    assert_finding(session_run(session, "//@ buffer char a[2] = file(\"big.npy\")"), "file", 1,
                   "its number 256, at 0, does not fit in char");
    assert_finding(session_run(session, "//@ buffer int a[3] = file(\"raw.bin\")"), "file", 1,
                   "it has 8 bytes, and the buffer takes 12");
    assert_finding(session_run(session, "//@ buffer int a[3] = file(\"no.npy\")"), "file", 1,
                   "there is no file");
}

TEST(pages, "/both/buffers/pages-mark-what-changed")
{
    g_autoptr(Session) session = session_new();
    g_assert_false(buffer_named(session_run(session, "//@ buffer int x[1000000] = i\n"), "x")->compared);
    const BufferInfo *x = buffer_named(
        session_run(session, "//@ buffer int x[1000000] = i == 999998 || i == 400000 ? -1 : i\n"), "x");
    g_assert_true(x->compared);
    g_assert_cmpint(x->changed, ==, 2);
    g_assert_cmpint(x->first_changed, ==, 400000);
    const Page *page = session_page(session, "x", 999997, 10);
    g_assert_cmpstrv(page->values, ((char *[]){"999997", "-1", "999999", NULL}));
    g_assert_cmpstr(page->marks, ==, " c ");
    g_assert_cmpint(session_page(session, "nothing", 0, 10)->count, ==, 0);
}

// Each export is built by the line in its own opening comment. On a GPU it is run too, and must print
// what warpbox's run of the plan found.
#include "tests/support/lessons.h"
#include "tests/support/screen.h"
#include "tests/support/shell.h"
#include "tui/files/snippets.h"

#include <math.h>

typedef struct {
    const char *name;
    char *source;
} Case;

static bool on_gpu(void)
{
    return !g_str_equal(test_device(), "cpu");
}

static char *exported(Session *session, Request request)
{
    request.action = ACTION_EXPORT;
    session_submit(session, request);
    const Report *report = session_wait(session, STAGE_DONE);
    if (report->exit_status != EXIT_CLEAN)
        assert_clean(report);
    return g_strdup(report->exported);
}

static void write_build_script(const char *name, const char *program)
{
    g_autofree char *file = g_strconcat(name, ".cu", NULL), *script = g_strconcat(name, ".sh", NULL);
    const char *line = strstr(program, "nvcc ");
    g_autoptr(GString) command = g_string_new_len(line, (gssize)strcspn(line, "\n"));
    g_string_replace(command, "program.cu", file, 1);
    if (on_gpu()) {
        g_string_append_printf(command, " -o %s && { ./%s; echo \"status $?\"; } >%s.txt 2>&1", name, name,
                               name);
    } else {
        g_string_replace(command, "native", "sm_90", 1);
        g_string_append(command, " -c");
    }
    test_write(file, program);
    test_write(script, command->str);
}

static void assert_same_buffer(const char *output, const BufferInfo *buffer)
{
    g_autofree char *label = g_strdup_printf("\n%s:", buffer->name);
    const char *line = strstr(output, label);
    // Vectors and structs are not printed, and clocks differ from run to run.
    if (strchr("({", *buffer->first[0]) || buffer->unwritten || g_str_equal(buffer->name, "cycles_each"))
        return;
    assert_contains(output, label);
    char *at = (char *)line + strlen(label);
    for (int i = 0; i < 8 && buffer->first[i]; i++) {
        double want = g_ascii_strtod(buffer->first[i], NULL), got = g_ascii_strtod(at, &at);
        g_assert_cmpfloat(fabs(got - want), <=, 2e-7 * fabs(want));
    }
    double mean = g_ascii_strtod(strstr(line, "mean ") + strlen("mean "), NULL);
    g_assert_cmpfloat(fabs(mean - buffer->mean), <=, 1e-6 * fabs(buffer->mean));
}

static void assert_same_results(const char *name, const Report *report)
{
    g_autofree char *line = g_strdup_printf("echo; cat %s.txt", name), *output = shell(line, 0);
    g_test_message("%s%s", name, output);
    const char *at = output;
    bool all_passed = true;
    EACH (Expectation, expectation, report->expects) {
        g_autofree char *verdict =
            g_strdup_printf("\n%s %s", expectation->passed ? "passed" : "FAILED", expectation->buffer);
        assert_contains(at, verdict);
        at = strstr(at, verdict) + 1;
        all_passed = all_passed && expectation->passed;
    }
    assert_contains(output, all_passed ? "status 0" : "status 1");
    g_auto(GStrv) printed = g_strsplit(report->output->str, "\n", -1);
    for (GStrv one = printed; *one; one++)
        assert_contains(output, *one);
    if (!report->is_program)
        EACH (BufferInfo, buffer, report->buffers)
            assert_same_buffer(output, buffer);
}

static void check_exports(const Case *cases, size_t count)
{
    g_autofree char *nvcc = g_find_program_in_path("nvcc");
    if (!nvcc) {
        g_test_skip("there is no nvcc");
        return;
    }
    g_autoptr(Session) session = session_new();
    for (size_t i = 0; i < count; i++) {
        g_autofree char *program =
            exported(session, (Request){.source = cases[i].source, .folder = (char *)test_folder()});
        write_build_script(cases[i].name, program);
    }
    g_free(shell("ls *.sh | xargs -n 1 -P $(nproc) sh 2>&1", 0));
    for (size_t i = 0; on_gpu() && i < count; i++) {
        session_submit(session,
                       (Request){ACTION_RUN, .source = cases[i].source, .folder = (char *)test_folder()});
        assert_same_results(cases[i].name, session_wait(session, STAGE_DONE));
    }
}

// A forum's fault is cured first, as a program stops at a call that fails. An exercise is left to fail.
static void check_group(const char *group)
{
    Case cases[64] = {};
    size_t count = 0;
    EACH (Snippet, snippet, snippets()) {
        const Fault *fault = g_str_equal(group, "forum") ? lesson_fault(snippet->name) : NULL;
        if (g_str_equal(snippet->group, group) && count < G_N_ELEMENTS(cases))
            cases[count++] = (Case){snippet->name, lesson_text(snippet->name, fault ? fault->before : NULL,
                                                               fault ? fault->after : NULL)};
    }
    check_exports(cases, count);
    while (count)
        g_free(cases[--count].source);
}

TEST(export_course, "/both/export/the-course")
{
    check_group("course");
}

TEST(export_forum, "/both/export/the-forum-lessons")
{
    check_group("forum");
}

TEST(export_exercises, "/both/export/the-exercises")
{
    check_group("exercises");
}

TEST(export_corners, "/both/export/every-kind-of-plan-line")
{
    test_write("types.h", "#pragma once\nstruct Body { float3 at; int id; };\n");
    test_write("raw.bin", "abcdefgh");
    const Case cases[] = {
        {"types", "#include \"types.h\"\n#include \"types.h\"\n#include <cuda_fp16.h>\n"
                  "void stray() { not_declared(); }\n"
                  "#define SCALED (i * scale)\n#define count 3\n"
                  "//@ let scale = 0.5\n//@ let count = 1 << 4\n//@ let big = count * (1 << 30) / (1 << 29)\n"
                  "//@ buffer Body body[count] = {{1.f * i, 2, 3}, i}\n"
                  "//@ buffer float4 v[count] = SCALED\n"
                  "//@ buffer half h[4][big] = row + col\n"
                  "//@ buffer long long wide[2] = (1ll << 60) + i\n"
                  "//@ buffer double noise[100] = random() - 2 * random() + on_gpu\n"
                  "//@ buffer unsigned char text[8] = file(\"raw.bin\")\n"
                  "//@ pageable int cover[max(count, sizeof(wide))] = text[i % 8]\n"
                  "//@ launch body<<<cover(count), 4>>>(body, block.x)\n"
                  "//@ expect body.id == i + 4\n//@ expect body.at == make_float3(i, 2, 3)\n"
                  "//@ expect v ~= i / 2.0 within 1e-6\n//@ expect h == row + col\n"
                  "//@ expect cover == 'a' + i % 8\n//@ expect wide == 1ll << 60\n"
                  "__global__ void body(Body *b, int add) { b[blockIdx.x * 4 + threadIdx.x].id += add; }\n"},
        {"order", "__constant__ float weights[2][2];\n__device__ int calls;\n"
                  "//@ options -use_fast_math -DSTEP=2\n"
                  "//@ buffer float weights[2][2] = i + 1\n//@ buffer int x[64] = 0\n//@ pinned int seen[1]\n"
                  "//@ stream s[2] nonblocking\n//@ stream lone\n//@ memset x + 32, 1\n//@ sync\n"
                  "//@ repeat 3 as k\n//@ let width = 8 << k\n//@ wait done[k - 1] on s[k % 2]\n"
                  "//@ launch add<width><<<1, width, 60000, s[k % 2]>>>(x, &calls)\n"
                  "//@ record done[k] on s[k % 2]\n//@ end\n"
                  "//@ elapsed done[0], done[2]\n//@ repeat 2\n//@ sleep 0.5\n//@ end\n"
                  "//@ copy seen, calls on lone\n//@ sync lone\n//@ expect seen == 56\n"
                  "//@ expect x == (i < 32 ? 2 * weights[1][1] * (1 + (i < 16) + (i < 8)) : 0x01010101)\n"
                  "template <int N> __global__ void add(int *x, int *count)\n"
                  "{ x[threadIdx.x % N] += STEP * weights[1][1]; atomicAdd(count, 1); }\n"},
        {"together", "#include <cooperative_groups.h>\n//@ buffer int x[64]\n//@ launch k<<<2, 32>>>(x)\n"
                     "//@ expect x == 63 - i\n__global__ void k(int *x) {\n"
                     "auto grid = cooperative_groups::this_grid(); int i = grid.thread_rank();\n"
                     "x[i] = i; grid.sync(); int v = x[63 - i]; grid.sync(); x[i] = v; }\n"},
        {"old", "void host() {\n#define THREE 3\n}\n//@ buffer int x[2]\n//@ launch k<<<1, 2>>>(x)\n"
                "//@ expect x == 3 + 1 + 4\n"
                "__global__ void k(int *x) { x[threadIdx.x] = THREE + __shfl(threadIdx.x, 1) + sizeof "
                "R\"(\n\n\n)\"; }\n"},
        {"macros",
         "#define CEIL_DIV(a, b) (((a) + (b) - 1) / (b))\n#define GRID(a) cover(a)\n"
         "#define TURN(k) (k) % 2\n//@ let n = CEIL_DIV(1 << 30, 1 << 24) * CEIL_DIV(sm_count, 1000)\n"
         "//@ stream s[2]\n//@ buffer int x[CEIL_DIV(n * (1 << 30), 1 << 30)] = 0\n"
         "//@ launch k<<<GRID(n), 32, 0, s[TURN(n)]>>>(x)\n//@ expect x == i\n"
         "__global__ void k(int *x) { int i = blockIdx.x * 32 + threadIdx.x; x[i] = i; }\n"},
        {"loose", "#define N 1 << 10\n#define TWO (1) + (1)\n#define SAME N\n//@ options -DTHREE=1+2\n"
                  "//@ let blocks = SAME / 256\n//@ let add = TWO * THREE\n//@ buffer int x[N] = 0\n"
                  "//@ launch k<<<blocks, N / 4>>>(x, add)\n//@ expect x == 6\n"
                  "__global__ void k(int *x, int add) { x[blockIdx.x * 256 + threadIdx.x] += add; }\n"},
        {"letters", "//@ options -DA=2 -DV=4\n//@ let n = min(A, V)\n//@ buffer float2 x[n] = 1\n"
                    "//@ launch k<<<1, n>>>(x)\n//@ expect x.x == V\n"
                    "__global__ void k(float2 *x) { x[threadIdx.x].x = V; }\n"},
        {"bare", "__global__ void twice(float *x, int n) { if (threadIdx.x < n && !blockIdx.x) "
                 "x[threadIdx.x] *= 2; }\n"},
    };
    check_exports(cases, G_N_ELEMENTS(cases));
}

TEST(export_text, "/export/keeps-loops-takes-settings-and-refuses-what-would-differ")
{
    g_autofree char *program = shell("warpbox export overlap --block 128 --set steps=7", 0);
    assert_contains(program, "    const int n = 1 << 21;\n    const int steps = 7;\n");
    assert_contains(program, "    for (int k = 0; k < 4; k++) {\n");
    assert_contains(program, "count_up<<<cover(128, n), 128, 0, s[k]>>>(x + at, n, steps);\n");
    g_assert_null(strstr(program, "//@"));
    assert_prints("warpbox export transpose --set PAD=0 | grep 'define PAD' | tr '\\n' ';'", 0,
                  "#define PAD 0;");
    assert_prints("warpbox export transpose --set PAD=0 | grep -c 'define PAD'", 0, "1\n");

    test_write("loose.cu", "#define N 1 << 10\n#define A (1) + (1)\n#define B (2 + (3))\n#define C 4\n"
                           "//@ let n = N / A * B * C * D\n//@ buffer int x[n] = 0\n");
    assert_prints("warpbox export loose.cu -DD=1+2", 0, "const int n = (N) / (A) * B * C * (D);");

    assert_prints("warpbox export block_of_4096 2>/dev/null", 1, "number<<<1, n>>>(x);\n");
    g_autofree char *nothing = shell("warpbox export newer_arch 2>/dev/null", 2);
    g_assert_cmpstr(nothing, ==, "");
    test_write("sizes.cu", "//@ buffer int a[4]\n//@ buffer int b[8] = 0\n//@ copy a, b\n");
    assert_prints("warpbox export sizes.cu 2>&1", 2, "sizes.cu:3: error: a and b differ in size");
    test_write("raw.cu", "__global__ void k() { printf(R\"(a\n\n\n\nb)\"); }\n");
    assert_prints("warpbox export raw.cu --arch 86 2>&1", 0, "a\n\n\n\nb");
    assert_prints("warpbox export raw.cu --arch 86 2>&1", 0, "nvcc -arch=sm_86 ");
    test_write("bound.cu", "texture<float> t;\nint main() {}\n");
    assert_prints("warpbox export bound.cu 2>&1", 1, "A texture reference cannot be exported");
}

TEST(markdown, "/both/export/a-post-has-the-machine-and-keeps-text-inside-its-fences")
{
    test_write("post.cu",
               "/*\n```\n*/\n//@ buffer int x[2] = 0\n//@ launch k<<<1, 1>>>()\n//@ expect x == 1\n"
               "__global__ void k() { printf(\"````\\033[2J\\n\"); }\n");
    g_autofree char *post = shell("warpbox run post.cu --markdown --block 'dim3(1, 1)'", 1);
    g_assert_true(g_str_has_prefix(post, "`````cuda\n/*\n```\n"));
    const char *parts[] = {"warpbox run post.cu --block 'dim3(1, 1)'\n",
                           on_gpu() ? "- Driver: " : "- GPU: none",
                           "- Toolkit: CUDA 1",
                           "`````text\n````␛[2J\n`````\n",
                           "line 6: x[0] is 0",
                           on_gpu() ? "**Timings**" : "**Timings (CPU time"};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        assert_contains(post, parts[i]);
}

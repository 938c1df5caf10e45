#include "runtime/compile/listings.h"
#include "runtime/host/compiler.h"
#include "tests/support/screen.h"
#include "tests/support/session.h"
#include "tests/support/shell.h"
#include "tui/view/timing.h"

static char *as_text(const GPtrArray *listings, const GPtrArray *before)
{
    g_autoptr(Sheet) sheet = sheet_new(200);
    describe_listings(sheet, (ListingView){listings, before, .line = 0});
    return sheet_text(sheet);
}

static int line_of(const Listing *listing, const char *part)
{
    for (int place = 0; listing->code[place]; place++)
        if (strstr(listing->code[place], part))
            return (int)g_array_index(listing->lines, double, place);
    g_error("no %s in %s", part, g_strjoinv("\n", listing->code));
}

TEST(ptx, "/listing/ptx-is-tied-to-the-source-through-headers-and-calls")
{
    write_beside("root.cuh", "\n\n\n\n\n\n\n\n\n__device__ inline float root(float x) { return sqrtf(x); }\n",
                 -1);
    g_autoptr(Report) report =
        report_for((Request){.device = "cpu",
                             .wants_ptx = true,
                             .source = "#include \"root.cuh\"\n"
                                       "__device__ __noinline__ float far(float x) { return x / 3; }\n"
                                       "__global__ void k(float *x) {\n"
                                       "  x[0] = root(x[1]);\n"
                                       "  printf(\"{%f\", far(x[2]));\n"
                                       "}\n"});
    g_assert_cmpuint(report->ptx->len, ==, 2);
    const Listing *far = ITEM(Listing, report->ptx, 0), *kernel = ITEM(Listing, report->ptx, 1);
    g_assert_true(g_str_equal(far->kernel, "far") && g_str_equal(kernel->kernel, "k"));
    g_assert_cmpint(line_of(far, "div.rn"), ==, 2);
    g_assert_cmpint(line_of(kernel, "sqrt.rn"), ==, 4);
    g_assert_cmpint(line_of(kernel, "vprintf"), ==, 5);
}

TEST(sass_text, "/listing/sass-has-lines-and-spills-and-no-padding")
{
    g_autoptr(Report) report = report_new();
    KernelInfo *kernel = kernel_info_new();
    kernel->name = g_strdup("k");
    kernel->spill_stores = 4;
    g_ptr_array_add(report->kernels, kernel);
    listings_of_sass("\t.section\t.text._Z1kv,\"ax\",@progbits\n_Z1kv:\n.text._Z1kv:\n"
                     "\t//## File \"/cuda/fp16.hpp\", line 549 inlined at \"/a/k.cu\", line 2\n"
                     "\t//## File \"/a/k.cu\", line 2 inlined at \"/a/k.cu\", line 8\n"
                     "\t//## File \"/a/k.cu\", line 8\n"
                     "        /*0000*/                   STL [R1+0x24], R10 ;\n"
                     "\t//## File \"/a/k.cu\", line 9\n"
                     "        /*0010*/              @!P0 LDL R2, [R15] ;\n"
                     ".L_x_0:\n        /*0020*/ BRA `(.L_x_0);\n        /*0030*/ NOP;\n.L_x_1:\n",
                     "k.cu", report->kernels, report->sass);
    g_autofree char *text = as_text(report->sass, NULL);
    g_assert_cmpstr(
        text, ==,
        "k  2 instructions  1 for spills\n  2  spill STL [R1+0x24], R10;\n  9  @!P0 LDL R2, [R15];\n");
}

TEST(sass, "/both/listing/sass-comes-from-nvdisasm-or-says-how-to-get-it")
{
    g_autofree char *program = host_compiler_path(TOOL_DISASSEMBLER);
    if (!program) {
        assert_prints("warpbox info saxpy --sass", 3, "cuda-nvdisasm");
        return;
    }
    g_autofree char *text = shell("warpbox info spills --sass", 0);
    assert_contains(text, "spill STL");
    assert_contains(text, "EXIT;");
}

static Listing *listing_of(const char *code)
{
    Listing *listing = listing_new();
    listing->kernel = g_strdup("k");
    listing->code = g_strsplit(code, "|", -1);
    g_array_set_size(listing->lines, g_strv_length(listing->code));
    return listing;
}

TEST(difference, "/listing/a-difference-overlooks-register-numbers")
{
    g_autoptr(Report) report = report_new();
    g_ptr_array_add(report->ptx, listing_of("ld %f1;|add %f2, %f1, 1;|mul %f3;|bra $L__BB0_2;|ret;"));
    g_ptr_array_add(report->sass,
                    listing_of("ld %f4;|add %f5, %f4, 2;|mul %f6;|neg %f7;|bra $L__BB0_3;|ret;"));
    g_autofree char *text = as_text(report->sass, report->ptx);
    g_assert_cmpstr(text, ==,
                    "k  6 instructions  +2 -1\n     ld %f4;\n    -add %f2, %f1, 1;\n    +add %f5, %f4, 2;\n"
                    "     mul %f6;\n    +neg %f7;\n     bra $L__BB0_3;\n     ret;\n");
}

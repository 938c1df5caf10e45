// Whole programs, on the screen and in batch.
#include "tests/support/screen.h"
#include "tests/support/test.h"

static const char program[] = "#include <cstdio>\n"
                              "__global__ void fill(int *x) { x[threadIdx.x] = 7; }\n"
                              "int main(int argc, char **argv) {\n"
                              "  int *d, threads = 64;\n"
                              "  cudaMalloc(&d, 4096);\n"
                              "  fill<<<1, threads>>>(d);\n"
                              "  cudaDeviceSynchronize();\n"
                              "  printf(\"got %s\\n\", argv[argc - 1]);\n"
                              "  fprintf(stderr, \"oh \\033[2Jno %d\\n\", threads);\n"
                              "  return 3;\n"
                              "}\n";

TEST(program_on_screen, "/both/screen/a-program-waits-for-the-run-key-and-shows-all-it-did")
{
    test_write("p.cu", program);
    g_autoptr(Screen) screen = screen_start("p.cu -l m -- --json");
    screen_wait_for(screen, "^R runs this program");
    screen_keys(screen, "C-r");
    const char *parts[] = {"got --json", "[2Jno 64", "3 CUDA calls", "status 3", "block [threads] = 64"};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        screen_wait_for(screen, parts[i]);
    screen_keys(screen, "M-a");
    screen_wait_for(screen, "5 cudaMalloc(&d, 4096)  cudaSuccess");
    screen_keys(screen, "Down Enter");
    screen_wait_for(screen, "Source  6:3");

    screen_keys(screen, "M-=");
    screen_wait_for(screen, "int *d, threads = 96;");
    screen_wait_for(screen, "Results  stale");
    screen_keys(screen, "C-z");
    screen_wait_for(screen, "block [threads] = 64");
    screen_wait_until_gone(screen, "stale");
    screen_keys(screen, "C-l Right 2 Enter");
    screen_wait_for(screen, "fill<<<2, threads>>>(d);");
}

TEST(following, "/screen/at-its-end-the-output-page-follows-what-is-printed")
{
    test_write(
        "p.cu",
        "#include <cstdio>\n#include <unistd.h>\nint main() { for (int i = 0; i < 200; i++) {\n"
        "  while (i == 100 && access(\"go\", F_OK)) usleep(1000);\n  printf(\"row %d.\\n\", i); } }\n");
    g_autoptr(Screen) screen = screen_start("p.cu");
    screen_keys(screen, "C-r M-o");
    screen_wait_for(screen, "row 0.");
    screen_keys(screen, "End");
    screen_wait_for(screen, "row 99.");
    test_write("go", "");
    screen_wait_for(screen, "row 199.");
}

// The manual's examples run, what it shows of their output is true, and its links lead somewhere.
// Commands run in a copy of tests/setup/manual/, which has the files that they name.
#include "runtime/compile/nvrtc.h"
#include "tests/support/session.h"
#include "tests/support/shell.h"

static char *text_of(const char *folder, const char *page)
{
    g_autofree char *path = g_strdup_printf("%s/%s.md", folder, page);
    char *text;
    if (!g_file_get_contents(path, &text, NULL, NULL))
        g_error("there is no %s", path);
    return text;
}

static GPtrArray *matches(const char *text, const char *pattern)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_DOTALL | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    GPtrArray *found = g_ptr_array_new_with_free_func(g_free);
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL))
        g_ptr_array_add(found, g_match_info_fetch(match, 1));
    return found;
}

static char *replaced(const char *text, const char *pattern, const char *replacement)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
    return g_regex_replace_literal(regex, text, -1, 0, replacement, 0, NULL);
}

// Returns its output, with the exit status on a last line. The GPU, if there is one, is hidden.
static char *run_command(const char *command)
{
    g_autofree char *top = g_get_current_dir();
    g_setenv("TOP", top, TRUE);
    g_autofree char *concrete = replaced(command, "\\bFILE\\b(?!\\.)", "kernel.cu");
    g_autofree char *line = g_strdup_printf(
        "cp -R \"$TOP/tests/setup/manual/.\" . && cp bin/ssh bin/srun && ln -sfn answers hand-ins || exit\n"
        "unset -f warpbox; export PATH=\"$PWD/bin:$TOP/build:$PATH\" CUDA_VISIBLE_DEVICES=\n"
        "{ %s\n} 2>&1 </dev/null; echo \"status $?\"",
        concrete);
    return shell(line, 0);
}

static void check_command(const char *command)
{
    // The hand-ins have mistakes, and one does not compile.
    const char *status = strstr(command, "--device 1") ? "status 3\n"
                         : strstr(command, "*.cu")     ? "status 2\n"
                                                       : "status 0\n";
    g_autofree char *output = run_command(command);
    if (!g_str_has_suffix(output, status) && !strstr(output, "SASS needs nvdisasm"))
        g_error("%s\nshould end with %s%s", command, status, output);
}

// Counts of instructions change with the compiler, so figures are held only under the manual's.
static char *comparable(const char *text)
{
    enum { MANUALS_NVRTC = 1300 };
    g_autofree char *words = replaced(text, "\\s+", " ");
    return nvrtc_version(NULL) == MANUALS_NVRTC ? g_steal_pointer(&words)
                                                : replaced(words, "\\d[\\d,.]*k?", "N");
}

// `$ COMMAND`, then some lines of its output, in order. The manual may break and space them otherwise.
static void check_transcript(const char *transcript)
{
    g_auto(GStrv) lines = g_strsplit(transcript, "\n", -1);
    g_autofree char *output = run_command(lines[0]);
    g_autofree char *words = comparable(output);
    const char *at = words;
    for (GStrv line = lines + 1; *line; line++) {
        g_autofree char *shown = comparable(g_strstrip(*line));
        if (!(at = strstr(at, shown)))
            g_error("%s\ndoes not print\n%s\nbut\n%s", lines[0], *line, output);
        at += strlen(shown);
    }
}

static void check_commands(const char *text)
{
    g_autoptr(GPtrArray) blocks = matches(text, "^```sh\n(.*?)^```");
    EACH (char, block, blocks) {
        g_autoptr(GPtrArray) commands = matches(block, "^((?:[^\n#]*\\| |\\w+=\\S+ )?warpbox\\b[^\n]*)");
        EACH (char, command, commands)
            check_command(command);
    }
    // In a sentence, a command alone is only being named.
    g_autofree char *prose = replaced(text, "(?ms)^```.*?^```", "");
    g_autoptr(GPtrArray) quoted =
        matches(prose, "`(warpbox (?!(?:run|check|info|export|bench|sweep|engine)`)[^`]+)`");
    EACH (char, command, quoted)
        check_command(g_strdelimit(command, "\n", ' '));
    g_autoptr(GPtrArray) transcripts = matches(text, "^```\n\\$ (.*?)^```");
    EACH (char, transcript, transcripts)
        check_transcript(transcript);
}

static void check_text(const char *folder, const char *page)
{
    g_autofree char *text = text_of(folder, page);
    g_assert_true(g_str_has_prefix(text, "# "));
    g_autoptr(GPtrArray) links = matches(text, "\\]\\(([\\w/-]+)\\.md[)#]");
    EACH (char, link, links)
        g_free(text_of(folder, link));
    g_autoptr(GPtrArray) examples = matches(text, "^```cuda\n(.*?)^```");
    EACH (char, example, examples) {
        if (!strstr(example, "__global__"))
            continue;
        g_autoptr(Report) report = run_source(example);
        assert_clean(report);
        g_assert_cmpuint(report->launches->len, >, 0);
    }
    check_commands(text);
}

static void check_page(const void *page)
{
    check_text("docs", page);
}

TEST(readme, "/manual/README")
{
    check_text(".", "README");
}

__attribute__((constructor)) static void register_pages(void)
{
    test_register_files("/manual", "docs", ".md", check_page);
}

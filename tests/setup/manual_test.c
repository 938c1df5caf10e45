// The manual's examples run, and its links lead somewhere.
#include "tests/support/session.h"

static char *page_text(const char *page)
{
    g_autofree char *path = g_strdup_printf("docs/%s.md", page);
    char *text;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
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

static void check_page(const void *page)
{
    g_autofree char *text = page_text(page);
    g_assert_true(g_str_has_prefix(text, "# "));
    g_autoptr(GPtrArray) links = matches(text, "\\]\\(([\\w-]+)\\.md[)#]");
    EACH (char, link, links)
        g_free(page_text(link));
    g_autoptr(GPtrArray) examples = matches(text, "^```cuda\n(.*?)^```");
    EACH (char, example, examples) {
        if (!strstr(example, "__global__"))
            continue;
        g_autoptr(Report) report = run_source(example);
        assert_clean(report);
        g_assert_cmpuint(report->launches->len, >, 0);
    }
}

__attribute__((constructor)) static void register_pages(void)
{
    test_register_files("/manual", "docs", ".md", check_page);
}

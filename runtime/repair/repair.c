#include "runtime/repair/repair.h"

#include "runtime/repair/passes.h"
#include "runtime/source/lexer.h"

// In this order: each may hide the next one's damage, or make code look like a comment or a literal.
static const struct {
    void (*mend)(GString *text);
    const char *damage;
} passes[] = {
    {mend_quoting, "a reply's > marks"},
    {mend_fences, "Markdown fences or forum tags"},
    {mend_entities, "HTML entities"},
    {mend_quotes, "curly quotes"},
    {mend_spaces, "non-breaking or invisible spaces"},
    {mend_line_numbers, "line numbers"},
    {mend_signs, "typographic signs"},
    {mend_escapes, "Markdown escapes"},
    {mend_directives, "directives without their #"},
    {mend_underscores, "names without their underscores"},
};

GRegex *pattern_new(const char *pattern)
{
    return g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE | G_REGEX_NEWLINE_LF, 0, NULL);
}

char *code_alone(const char *text)
{
    char *code = g_strdup(text);
    Lexer lexer = lexer_start(text, strlen(text));
    for (Token token; (token = lexer_next(&lexer)).kind != TOKEN_END;) {
        // A plan line is code after its mark.
        if (token.kind == TOKEN_PLAN)
            lexer.at = token.text + (token.length = strlen("//@"));
        bool is_comment = token.kind == TOKEN_COMMENT || token.kind == TOKEN_PLAN;
        for (int i = 0; (is_comment || token.kind == TOKEN_STRING) && i < token.length; i++)
            if (token.text[i] != '\n')
                code[token.text - text + i] = is_comment ? ' ' : '"';
    }
    return code;
}

void replace_in_code(GString *text, const char *pattern, const char *replacement)
{
    g_autoptr(GRegex) regex = pattern_new(pattern);
    if (!g_regex_match(regex, text->str, 0, NULL))
        return;
    g_autofree char *code = code_alone(text->str);
    g_autofree char *old = g_strdup(text->str);
    g_autoptr(GMatchInfo) match = NULL;
    int copied = 0;
    g_string_truncate(text, 0);
    for (g_regex_match(regex, code, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL)) {
        int start, end;
        g_match_info_fetch_pos(match, 0, &start, &end);
        g_autofree char *mended = g_match_info_expand_references(match, replacement, NULL);
        g_string_append(g_string_append_len(text, old + copied, start - copied), mended);
        copied = end;
    }
    g_string_append(text, old + copied);
}

static const char *line_start(const char *text, int line)
{
    for (; line > 1 && *text; text++)
        line -= *text == '\n';
    return text;
}

bool repair_changes_line(const Repair *repair, const char *source, int line)
{
    const char *before = line_start(source, line), *after = line_start(repair->text, line);
    return strncmp(before, after, strcspn(before, "\n") + 1) != 0;
}

Repair *repair_new(const char *source)
{
    g_autoptr(GString) text = g_string_new(source);
    g_autoptr(GString) damage = g_string_new(NULL);
    const char *last = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(passes); i++) {
        g_autofree char *before = g_strdup(text->str);
        passes[i].mend(text);
        if (g_str_equal(before, text->str))
            continue;
        if (last)
            g_string_append_printf(damage, "%s%s", damage->len ? ", " : "", last);
        last = passes[i].damage;
    }
    if (!last)
        return NULL;
    Repair repair = {g_strdup(text->str), g_strconcat(damage->str, damage->len ? " and " : "", last, NULL),
                     1};
    for (size_t i = 0; source[i] && source[i] == repair.text[i]; i++)
        repair.line += source[i] == '\n';
    return g_memdup2(&repair, sizeof repair);
}

void repair_free(Repair *repair)
{
    g_free(repair->text);
    g_free(repair->damage);
    g_free(repair);
}

void repair_point_at_losses(const char *text, GPtrArray *findings)
{
    enum { MOST_OF_A_KIND = 10 };
    static const struct {
        const char *pattern, *loss;
    } losses[] = {
        {"^[ \\t]*#?[ \\t]*include[ \\t\\r]*$",
         "This #include has lost its <name>, as a web page takes that for a tag."},
        {"\\w[ \\t]*<<[ \\t]*>>",
         "This launch has lost its <<<grid, block>>>, as a web page takes that for a tag."},
        {"^[ \\t]*template\\s+(__global__|__device__|__host__)(?![^;{]*;)",
         "This template may have lost its <parameters>, as a web page takes them for a tag."},
        {"(?:[A-Za-z0-9]|(?<!int|long|short|char|unsigned|float|double|_t)\\))sizeof[ "
         "\\t]*\\(|(Idx|Dim)\\.[xyz](block|grid|thread|[A-Z0-9])|\\([ "
         "\\t]*(float|double|int|char)[ \\t]*\\)[ \\t]*[mc]alloc\\b|\\([ \\t]*void[ \\t]*\\)[ \\t]*&",
         "A * seems to be missing here. Markdown takes two for emphasis, so look for another nearby."},
        {"\\xE2\\x80[\\x93\\x94]", "This dash was either - or --."},
    };
    g_autofree char *code = code_alone(text);
    for (size_t i = 0; i < G_N_ELEMENTS(losses); i++) {
        g_autoptr(GRegex) regex = pattern_new(losses[i].pattern);
        g_autoptr(GMatchInfo) match = NULL;
        int line = 1, counted_to = 0, told_line = 0, start;
        g_regex_match(regex, code, 0, &match);
        for (int n = 0; n < MOST_OF_A_KIND && g_match_info_matches(match);
             n++, g_match_info_next(match, NULL)) {
            for (g_match_info_fetch_pos(match, 0, &start, NULL); counted_to < start; counted_to++)
                line += code[counted_to] == '\n';
            if (line != told_line)
                finding_add(findings, SEVERITY_WARNING, "damaged", told_line = line, "%s Mend it by hand.",
                            losses[i].loss);
        }
    }
}

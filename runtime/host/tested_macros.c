#include "runtime/host/tested_macros.h"

#include "runtime/source/host_macros.h"

typedef struct {
    const char *line; // from its name on
    bool is_foreign;
    int seen_by; // the last test that met it
} Macro;

typedef struct {
    GHashTable *macros, *answered;
    GString *answer;
    int tests;
} Reader;

// Answers for each foreign macro that these names are, or expand to.
static void follow(Reader *reader, const char *names)
{
    GQueue texts = G_QUEUE_INIT;
    reader->tests++;
    for (const char *text = names; text; text = g_queue_pop_head(&texts)) {
        Lexer lexer = lexer_start(text, strlen(text));
        for (Token token; (token = lexer_next(&lexer)).kind != TOKEN_END;) {
            Macro *macro = token_lookup(reader->macros, &token);
            if (!macro || macro->seen_by == reader->tests)
                continue;
            macro->seen_by = reader->tests;
            g_queue_push_tail(&texts, (char *)macro->line);
            if (macro->is_foreign && g_hash_table_add(reader->answered, token_dup(&token)))
                g_string_append_printf(reader->answer, "%s\n", macro->line);
        }
    }
}

static void define(Reader *reader, const char *line, bool is_foreign)
{
    if (g_str_has_prefix(line, TESTED_MARK)) {
        follow(reader, line + strlen(TESTED_MARK));
        return;
    }
    bool is_answer = g_str_has_prefix(line, HEADER_QUESTION);
    g_hash_table_insert(reader->macros, g_strndup(line, strcspn(line, " (")),
                        g_memdup2(&(Macro){line, is_foreign || is_answer, 0}, sizeof(Macro)));
    if (is_answer)
        follow(reader, line);
}

char *tested_macros(char *preprocessed)
{
    g_autoptr(GHashTable) macros = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GHashTable) answered = names_new();
    Reader reader = {macros, answered, g_string_new(NULL), 0};
    bool is_foreign = false;
    for (char *line; (line = strsep(&preprocessed, "\n"));) {
        // In `# LINE "FILE"`, the program's files and ours have relative paths, and g++'s own are in <>.
        if (g_str_has_prefix(line, "# "))
            is_foreign = strstr(line, " \"/") || strstr(line, " \"<");
        else if (g_str_has_prefix(line, "#define "))
            define(&reader, line + strlen("#define "), is_foreign);
        else if (g_str_has_prefix(line, "#undef "))
            g_hash_table_remove(macros, line + strlen("#undef "));
    }
    return g_string_free(reader.answer, FALSE);
}

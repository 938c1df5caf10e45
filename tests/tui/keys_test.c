#include "tests/support/test.h"
#include "tui/screen/actions.h"

TEST(key_names, "/keys/sequences-get-their-names-however-they-are-split")
{
    static const struct {
        const char *bytes, *name;
        bool shift;
    } cases[] = {
        {"\023", "^S", false},
        {"\037", "^/", false},
        {"\177", "Backspace", false},
        {"\033z", "Alt+Z", false},
        {"\033\177", "Alt+Backspace", false},
        {"\033[A", "Up", false},
        {"\033OH", "Home", false},
        {"\033[1;6D", "Ctrl+Left", true},
        {"\033[3~", "Delete", false},
        {"\033[Z", "Tab", true},
        {"\033OP", "F1", false},
        {"\033[[A", "F1", false},
        {"\033[15~", "F5", false},
        {"漢", "漢", false},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Input input;
        size_t length = strlen(cases[i].bytes);
        for (size_t part = 0; part < length; part++)
            g_assert_cmpuint(input_decode(cases[i].bytes, part, false, &input), ==, 0);
        g_assert_cmpuint(input_decode(cases[i].bytes, length, false, &input), ==, length);
        g_assert_cmpstr(input.name, ==, cases[i].name);
        g_assert_cmpint(input.shift, ==, cases[i].shift);
    }
}

TEST(other_input, "/keys/escape-paste-mouse-and-unknown-sequences")
{
    Input input;
    g_assert_cmpuint(input_decode("\033", 1, true, &input), ==, 1);
    g_assert_cmpstr(input.name, ==, "Esc");
    g_assert_cmpuint(input_decode("\033[200~\021\033[201~x", 14, false, &input), ==, 13);
    g_assert_cmpmem(input.pasted, input.pasted_length, "\021", 1);
    g_assert_cmpuint(input_decode("\033[<32;300;7M", 12, false, &input), ==, 12);
    g_assert_true(input.kind == INPUT_MOUSE && input.mouse == MOUSE_DRAG && input.x == 299 && input.y == 6);
    g_assert_cmpuint(input_decode("\033[?62;4cx", 9, false, &input), ==, 8);
    g_assert_cmpint(input.kind, ==, INPUT_IGNORED);
}

TEST(first_keys, "/keys/every-action-has-a-key-of-its-own-that-needs-no-function-key")
{
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (const Action *action = actions; action->name; action++) {
        g_auto(GStrv) keys = g_strsplit(action->keys, " ", -1);
        bool works_anywhere = false;
        for (GStrv key = keys; *key; key++) {
            g_assert_false(g_regex_match_simple("^\\^[BHIJM[]$", *key, 0, 0));
            works_anywhere |= !g_regex_match_simple("^(F\\d|Ctrl\\+.*|.)$", *key, 0, 0);
            if (!action->applies)
                g_assert_true(g_hash_table_add(taken, g_strdup(*key)));
        }
        g_assert_true(works_anywhere);
    }
}

TEST(key_table, "/keys/the-table-in-the-manual-is-the-action-table")
{
    g_autoptr(GString) table = g_string_new("| Action | Keys | What it does |\n| --- | --- | --- |\n");
    for (const Action *action = actions; action->name; action++) {
        g_autoptr(GString) keys = g_string_new(action->keys);
        g_string_replace(keys, " ", "` `", 0);
        if (action->heading)
            g_string_append_printf(table, "| **%s** | | |\n", action->heading);
        g_string_append_printf(table, "| %s | `%s` | %s |\n", action->name, keys->str, action->help);
    }
    g_autofree char *manual = NULL;
    g_assert_true(g_file_get_contents("docs/screen.md", &manual, NULL, NULL));
    if (!strstr(manual, g_string_append_c(table, '\n')->str)) {
        g_printerr("%s", table->str);
        g_test_fail_printf("docs/screen.md should hold the table above");
    }
}

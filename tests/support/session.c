#include "tests/support/session.h"

struct Session {
    Client *client;
    const Report *report;
    Page *page;
    Picture *picture;
};

static void on_report(void *data, const Report *report)
{
    ((Session *)data)->report = report;
}

static void on_page(void *data, const Page *page)
{
    ((Session *)data)->page = record_copy(&page_type, page);
}

static void on_answer(void *data, const Message *answer)
{
    if (answer)
        ((Session *)data)->picture = message_record(answer, &picture_type);
}

Session *session_new(void)
{
    Session *session = g_new0(Session, 1);
    session->client = client_new(
        (ClientHandlers){.report = on_report, .page = on_page, .answer = on_answer, .data = session});
    return session;
}

void session_free(Session *session)
{
    client_free(session->client);
    page_free(session->page);
    picture_free(session->picture);
    g_free(session);
}

Client *session_client(Session *session)
{
    return session->client;
}

void session_submit(Session *session, Request request)
{
    request.name = request.name ? request.name : "test.cu";
    request.folder = request.folder ? request.folder : (char *)g_get_tmp_dir();
    request.device = request.device ? request.device : (char *)test_device();
    session->report = NULL;
    client_submit(session->client, &request);
}

const Report *session_wait(Session *session, Stage stage)
{
    while (!session->report || session->report->stage < stage)
        g_main_context_iteration(NULL, TRUE);
    return session->report;
}

const Report *session_wait_for_activity(Session *session, const char *activity)
{
    while (g_strcmp0(session_wait(session, STAGE_RUNNING)->activity, activity) != 0) {
        g_assert_cmpint(session->report->stage, ==, STAGE_RUNNING);
        g_main_context_iteration(NULL, TRUE);
    }
    return session->report;
}

const Report *session_run(Session *session, const char *source)
{
    session_submit(session, (Request){ACTION_RUN, .source = (char *)source});
    return session_wait(session, STAGE_DONE);
}

const Page *session_page(Session *session, const char *buffer, int64_t first, int count)
{
    g_clear_pointer(&session->page, page_free);
    client_ask_page(session->client, buffer, first, count);
    while (!session->page)
        g_main_context_iteration(NULL, TRUE);
    return session->page;
}

const Picture *session_picture(Session *session, Picture question)
{
    g_clear_pointer(&session->picture, picture_free);
    g_autoptr(GArray) none = question.numbers = g_array_new(FALSE, FALSE, sizeof(double));
    client_ask(session->client, message_new("picture", 0, &picture_type, &question));
    while (!session->picture)
        g_main_context_iteration(NULL, TRUE);
    return session->picture;
}

Report *report_for(Request request)
{
    g_autoptr(Session) session = session_new();
    request.once = true;
    session_submit(session, request);
    session_wait(session, STAGE_DONE);
    return client_take_report(session->client);
}

Report *run_source(const char *source)
{
    return report_for((Request){ACTION_RUN, .source = (char *)source});
}

Report *compile_source(const char *source)
{
    return report_for((Request){ACTION_INFO, .source = (char *)source, .device = "cpu"});
}

void write_beside(const char *name, const void *contents, gssize length)
{
    g_autofree char *path = g_build_filename(g_get_tmp_dir(), name, NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    g_mkdir_with_parents(folder, 0700);
    g_assert_true(g_file_set_contents(path, contents, length, NULL));
}

static char *account_of(const Report *report)
{
    GString *text = g_string_new(NULL);
    EACH (Finding, finding, report->findings)
        g_string_append_printf(text, "%s %s %d:%d %s\n", finding->severity, finding->kind, finding->line,
                               finding->column, finding->message);
    g_string_append_printf(text, "exit status %d, output: %.2000s", report->exit_status, report->output->str);
    return g_string_free(text, FALSE);
}

void check_clean(const char *place, const Report *report)
{
    bool is_clean = report->exit_status == EXIT_CLEAN;
    EACH (Finding, finding, report->findings)
        is_clean = is_clean && g_str_equal(finding->severity, SEVERITY_NOTE);
    EACH (Expectation, expectation, report->expects)
        is_clean = is_clean && expectation->passed;
    if (!is_clean)
        g_error("%s: not clean:\n%s", place, account_of(report));
}

const Finding *check_finding(const char *place, const Report *report, const char *kind, int line,
                             const char *part)
{
    EACH (Finding, finding, report->findings)
        if (g_str_equal(finding->kind, kind) && finding->line == line && strstr(finding->message, part))
            return finding;
    g_error("%s: no %s finding on line %d with \"%s\" in:\n%s", place, kind, line, part, account_of(report));
}

const BufferInfo *buffer_named(const Report *report, const char *name)
{
    EACH (BufferInfo, buffer, report->buffers)
        if (g_str_equal(buffer->name, name))
            return buffer;
    g_error("no buffer %s in:\n%s", name, account_of(report));
}

const void *item_at(const GPtrArray *list, guint index)
{
    g_assert_cmpuint(index, <, list->len);
    return list->pdata[index];
}

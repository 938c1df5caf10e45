#include "runtime/cudart/sites.h"

#include <unwind.h>

#include "runtime/host/compiler.h"
#include "runtime/source/lexer.h"

#define MAKERS                                                                                             \
    "cudaMalloc cudaMallocHost cudaHostAlloc cudaMallocManaged cudaMallocPitch cudaMallocAsync "           \
    "cudaMallocArray cudaMalloc3D cudaMallocFromPoolAsync "                                                \
    "cudaHostRegister cudaStreamCreate cudaStreamCreateWithFlags cudaStreamCreateWithPriority "            \
    "cudaEventCreate "                                                                                     \
    "cudaEventCreateWithFlags cuMemAlloc cuMemAllocHost cuMemHostAlloc cuMemAllocManaged cuMemAllocPitch " \
    "cuMemHostRegister cuStreamCreate cuStreamCreateWithPriority cuEventCreate"
#define QUALIFIERS "const volatile static __restrict__ __device__ __constant__ __managed__"

static struct {
    const ProgramJob *job;
    uintptr_t base;
    GArray *tokens;
    GHashTable *site_names; // by return address
    GHashTable *sites_on_line, *name_uses;
} sites;

typedef struct {
    int line;
    uintptr_t address, stack;
} Frame;

void sites_init(const ProgramJob *job, uintptr_t base)
{
    sites.job = job;
    sites.base = base;
    if (sites.tokens)
        return;
    sites.tokens = lex_code(job->request.source, strlen(job->request.source));
    sites.site_names = g_hash_table_new(NULL, NULL);
    sites.sites_on_line = g_hash_table_new(NULL, NULL);
    sites.name_uses = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static int line_at(uintptr_t address)
{
    const LineRow *rows = (LineRow *)sites.job->lines->data;
    guint low = 0, high = sites.job->lines->len / 2;
    while (low < high) {
        guint middle = (low + high) / 2;
        if (rows[middle].address <= (double)(address - sites.base))
            low = middle + 1;
        else
            high = middle;
    }
    return low ? (int)rows[low - 1].line : 0;
}

static _Unwind_Reason_Code visit(struct _Unwind_Context *context, void *data)
{
    Frame *frame = data;
    int is_exact = 0;
    frame->address = _Unwind_GetIPInfo(context, &is_exact);
    frame->stack = _Unwind_GetCFA(context);
    // A return address is that of the instruction after the call, which may be on the next line.
    frame->line = line_at(frame->address - !is_exact);
    return frame->line ? _URC_NORMAL_STOP : _URC_NO_REASON;
}

static Frame current_frame(void)
{
    Frame frame = {};
    _Unwind_Backtrace(visit, &frame);
    return frame;
}

int sites_current_line(uintptr_t *stack)
{
    Frame frame = current_frame();
    if (stack)
        *stack = frame.stack;
    return frame.line;
}

static const Token *first_on_line(int line)
{
    const Token *tokens = (Token *)sites.tokens->data;
    guint low = 0, high = sites.tokens->len - 1;
    while (low < high) {
        guint middle = (low + high) / 2;
        if (tokens[middle].line < line)
            low = middle + 1;
        else
            high = middle;
    }
    return &tokens[low];
}

// The argument that begins at `token`, without its casts, brackets and `&`.
static char *argument_name(const Token *token)
{
    const Token *first = token, *end = token;
    for (int depth = 0; end->kind != TOKEN_END && (depth > 0 || !token_is_any(end, ", )")); end++) {
        depth += token_is_any(end, "( [") - token_is_any(end, ") ]");
        bool ends_cast = token_is_any(end, ") >") && token_is_any(end - 1, "* CUdeviceptr");
        if (ends_cast || (end == first && token_is_any(end, "& (")))
            first = end + 1;
    }
    int open = 0;
    const Token *last = first;
    for (; last < end && (open += token_is(last, "(") - token_is(last, ")")) >= 0; last++)
        ;
    return last > first ? g_strndup(first->text, token_end(last - 1) - first->text) : NULL;
}

// Several calls on one line are taken to be first reached from left to right.
static const char *site_name(int line)
{
    void *site = (void *)current_frame().address, *name;
    if (g_hash_table_lookup_extended(sites.site_names, site, NULL, &name))
        return name;
    int earlier = GPOINTER_TO_INT(g_hash_table_lookup(sites.sites_on_line, GINT_TO_POINTER(line)));
    g_hash_table_insert(sites.sites_on_line, GINT_TO_POINTER(line), GINT_TO_POINTER(earlier + 1));
    g_autoptr(GPtrArray) calls = g_ptr_array_new();
    for (const Token *token = first_on_line(line); token->line == line && token->kind != TOKEN_END; token++)
        if (token_is_any(token, MAKERS) && token_is(token + 1, "("))
            g_ptr_array_add(calls, (void *)(token + 2));
    name = calls->len ? argument_name(calls->pdata[earlier % calls->len]) : NULL;
    g_hash_table_insert(sites.site_names, site, name);
    return name;
}

char *sites_new_name(int line, const char *noun)
{
    const char *known = site_name(line);
    char *name = known ? g_strdup(known) : g_strdup_printf("%s@%d", noun, line);
    int uses = GPOINTER_TO_INT(g_hash_table_lookup(sites.name_uses, name)) + 1;
    char *distinct = uses > 1 ? g_strdup_printf("%s#%d", name, uses) : g_strdup(name);
    g_hash_table_insert(sites.name_uses, name, GINT_TO_POINTER(uses));
    return distinct;
}

// `end` is just past where the type's words would end.
static char *type_before(const Token *end, const Token *tokens)
{
    const Token *first = end;
    while (first > tokens && first[-1].kind == TOKEN_NAME && !first[-1].in_directive &&
           !token_is_any(first - 1, QUALIFIERS " return else"))
        first--;
    return first < end ? g_strndup(first->text, token_end(end - 1) - first->text) : NULL;
}

char *sites_declared_type(const char *name, int line)
{
    const Token *tokens = (Token *)sites.tokens->data;
    g_autofree char *plain = g_strndup(name, strcspn(name, "#["));
    for (const Token *token = first_on_line(line + 1); token-- > tokens + 1;) {
        if (!token_is(token, plain) || !token_is_any(token + 1, "; , = [ )"))
            continue;
        const Token *end = token - token_is(token - 1, "*");
        // In `float *a, *b` the type stands before the statement's first name.
        if (end < token && token_is(end - 1, ",")) {
            for (int braces = 0;
                 end > tokens && (braces || !token_is_any(end - 1, "; { }") || token_is(end, ",")); end--)
                braces += token_is(end - 1, "}") - token_is(end - 1, "{");
            while (end->kind == TOKEN_NAME && (end[1].kind == TOKEN_NAME || token_is(end + 1, "*")))
                end++;
        }
        char *type = type_before(end, tokens);
        if (type)
            return type;
    }
    return NULL;
}

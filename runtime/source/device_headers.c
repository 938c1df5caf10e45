#include "runtime/source/device_headers.h"

#include "runtime/compile/toolkit.h"
#include "runtime/embedded.h"

#ifdef __aarch64__
#define PROCESSOR_MACROS "__aarch64__"
#else
#define PROCESSOR_MACROS "__x86_64__ __x86_64 __amd64__ __amd64"
#endif

// Standard C++ headers are known by having no dot or slash.
static const char *const host_headers[] = {
    "unistd.h",
    "sys/*",
    "bits/*",
    "windows.h",
    "conio.h",
    "omp.h",
    "pthread.h",
    "fcntl.h",
    "errno.h",
    "ctype.h",
    "signal.h",
    "stdarg.h",
    "getopt.h",
    "malloc.h",
    "memory.h",
    "strings.h",
    "locale.h",
    "dirent.h",
    "dlfcn.h",
    "*intrin.h",
    "mpi.h",
    "complex.h",
    "fenv.h",
    "wchar.h",
    "wctype.h",
    "setjmp.h",
    "tgmath.h",
    "stdatomic.h",
    "semaphore.h",
    "sched.h",
    "alloca.h",
    "libgen.h",
    "termios.h",
    "syslog.h",
    "execinfo.h",
    "cxxabi.h",
    "err.h",
    "endian.h",
    "poll.h",
    "values.h",
    "numa.h",
    "arpa/*",
    "netinet/*",
    "linux/*",
    "boost/*",
    "Windows.h",
    "io.h",
    "tchar.h",
    "thrust/*",
    "cublas*.h",
    "cufft*.h",
    "curand.h",
    "cusparse*.h",
    "cusolver*.h",
    "cudnn*.h",
    "nvrtc.h",
    "nvml.h",
    "nvtx3/*",
    "nvToolsExt.h",
    "cuda_profiler_api.h",
    "cuda_runtime_api.h",
    "opencv2/*",
    "GL/*",
    "cpuid.h",
    "quadmath.h",
    "ext/*",
    "tr1/*",
    "experimental/*",
    "parallel/*",
};

static const char *const large_headers[] = {
    "cub/*", "cuda/*",          "cooperative_groups*", "cuda_fp*.h",       "cuda_bf16.h",
    "mma.h", "curand_kernel.h", "cuda_pipeline*.h",    "thrust/complex.h",
};

static bool is_large_header(const Token *name)
{
    return include_matches(name, large_headers, G_N_ELEMENTS(large_headers));
}

static const char *own_header(const char *name)
{
    g_autofree char *path = g_strconcat("runtime/compile/include/", name, NULL);
    return embedded_text(path);
}

static bool is_known_as_the_hosts(const Token *name_token, const char *name)
{
    return !strpbrk(name, "./") || include_matches(name_token, host_headers, G_N_ELEMENTS(host_headers));
}

// Of some other library, which the host's compiler would find.
static bool is_installed(const char *name)
{
    const Toolkit *toolkit = toolkit_find(NULL);
    if (!toolkit || toolkit_header_folder(toolkit, name))
        return false;
    const char *common = g_getenv("CPATH"), *own = g_getenv("CPLUS_INCLUDE_PATH");
    g_autofree char *search = g_strjoin(":", "/usr/include:/usr/local/include:/usr/include/" MULTIARCH,
                                        common ? common : "", own, NULL);
    g_auto(GStrv) folders = g_strsplit(search, ":", -1);
    for (GStrv folder = folders; *folder; folder++) {
        g_autofree char *path = g_build_filename(*folder, name, NULL);
        if (**folder && g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return true;
    }
    return false;
}

static bool is_host_header(const Token *name_token)
{
    g_autofree char *name = included_name(name_token);
    return !own_header(name) && !is_large_header(name_token) &&
           (is_known_as_the_hosts(name_token, name) || is_installed(name));
}

bool device_lacks_a_library(const Unit *unit)
{
    EACH (SourceFile, file, unit->files) {
        for (const Token *hash = (Token *)file->outline->tokens->data; hash->kind != TOKEN_END; hash++) {
            if (!is_include(hash) || g_hash_table_lookup(file->headers, hash[2].text))
                continue;
            g_autofree char *name = included_name(hash + 2);
            if (is_host_header(hash + 2) && !is_known_as_the_hosts(hash + 2, name))
                return true;
        }
    }
    return false;
}

// For where no #if has had g++ asked for them. The toolkit's headers, and other libraries', expect NVRTC to
// lack them.
static const char *as_on_the_host(const Token *name)
{
    if (token_is_any(name, "__GNUC__ __GNUG__"))
        return "__WARPBOX_GNUC__";
    return token_is_any(name,
                        "__NVCC__ __linux__ __linux __gnu_linux__ __unix__ __unix __ELF__ " PROCESSOR_MACROS)
               ? "__WARPBOX__"
               : NULL;
}

// Headers go to NVRTC from memory, under their real paths.
static char *real_path(const SourceFile *header, const void *)
{
    return g_strdup(header->path);
}

// Device code often has uint32_t only through some host header.
DirectiveRules device_rules(const Unit *unit, const SourceFile *file, GStrv overridden)
{
    return (DirectiveRules){.overridden = overridden,
                            .is_dropped = is_host_header,
                            .header_name = real_path,
                            .stand_in = "<cstdint>",
                            .renamed = unit->is_program && !file->is_verbatim ? as_on_the_host : NULL,
                            .follows_host = unit};
}

char *device_prelude(const Unit *unit, GStrv overridden)
{
    DirectiveRules rules = device_rules(unit, unit->source, overridden);
    return directives_prelude(unit->source, &rules, is_large_header);
}

static void add_standard_names(GHashTable *names, const Outline *outline, const GPtrArray *declarations)
{
    EACH (Declaration, declaration, declarations) {
        if (declaration->side == SIDE_HOST)
            continue;
        add_standard_names(names, outline, declaration->members);
        int end = declaration->members->len ? declaration->body : declaration->last;
        for (const Token *token = &outline->code[declaration->first]; token + 2 < &outline->code[end];
             token++)
            if (token_is(token, "std") && token_is(token + 1, "::") &&
                (token < outline->code + 2 || !token_is(token - 2, "cuda")))
                names_add(names, token + 2, token + 3);
    }
}

// By every compile, or by a source that was written for NVRTC and brings its own.
static bool is_given(const Unit *unit, const char *name)
{
    const GArray *all = unit_declarations(unit, name);
    for (guint i = 0; all && i < all->len; i++)
        if (g_str_equal(g_array_index(all, Found, i).declaration->scope, "std::"))
            return true;
    return g_str_equal(name, "size_t");
}

char *device_standard_includes(const Unit *unit)
{
    // Each after those that it includes.
    static const char *const headers[] = {"type_traits", "utility", "algorithm", "limits"};
    g_autoptr(GHashTable) names = names_new();
    EACH (SourceFile, file, unit->files)
        add_standard_names(names, file->outline, file->outline->declarations);
    GString *includes = g_string_new(NULL);
    for (size_t i = 0; g_hash_table_size(names) && i < G_N_ELEMENTS(headers); i++) {
        const char *text = own_header(headers[i]);
        Lexer lexer = lexer_start(text, strlen(text));
        guint before = g_hash_table_size(names);
        for (Token token; (token = lexer_next(&lexer)).kind != TOKEN_END;)
            if (token_lookup(names, &token) && !is_given(unit, token_lookup(names, &token)))
                g_hash_table_remove(names, token_lookup(names, &token));
        if (g_hash_table_size(names) < before)
            g_string_append_printf(includes, "#include <%s>\n", headers[i]);
    }
    return g_string_free(includes, FALSE);
}

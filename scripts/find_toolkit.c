// For scripts/configure: prints the version of the toolkit to build with, then its include folders.
#include "runtime/compile/toolkit.h"

#include <stdio.h>
#include <unistd.h>

int main(int, char **argv)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *binary = g_canonicalize_filename(argv[0], NULL);
    ToolkitSearch search = {
        .environment = environ, .binary = binary, .system_root = "", .for_building = true};
    g_autoptr(Toolkit) toolkit = toolkit_search(&search, &error);
    if (!toolkit) {
        puts(error->message);
        return 1;
    }
    printf("%d\n", toolkit->version);
    for (GStrv folder = toolkit->include_folders; *folder; folder++)
        puts(*folder);
    return 0;
}

// The binary is also the engine and the engine's children. main() hands over to these.
#pragma once

typedef int (*RoleMain)(int argc, char **argv);

// The entry point for `warpbox engine`, `warpbox compiler` or `warpbox worker`; NULL for any other word.
RoleMain role_named(const char *word);

int engine_main(int argc, char **argv);
int compiler_main(int argc, char **argv);
int worker_main(int argc, char **argv);

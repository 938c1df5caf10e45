FUZZERS := $(patsubst tests/fuzz/%.c,build/fuzz-%,$(wildcard tests/fuzz/*.c))
FUZZ_SECONDS ?= 600
SANITIZERS := -O1 -g -fno-omit-frame-pointer -fsanitize=address,undefined -fno-sanitize-recover=all

build/fuzz-%: build/tests/fuzz/%.o build/libwarpbox.a
	@echo "link $@"
	@$(LINK) -fsanitize=fuzzer

$(addprefix build/fuzz-,lexer plan ptx ptx_summary splitter): build/tests/fuzz/mutator/words.o
build/fuzz-ptx: build/tests/cpu/any_ptx.o

fuzz: FUZZED = $(or $(ONLY),$(FUZZERS:build/fuzz-%=%))
fuzz: need-fuzz
	@scripts/variant fuzz CC=clang-22 CFLAGS='$(SANITIZERS) -fsanitize=fuzzer-no-link' $(FUZZED:%=build/fuzz-%)
	@tests/fuzz/run $(FUZZ_SECONDS) $(FUZZED)

# A worker and a compiler end without freeing anything, and users' programs are built without ASan.
test-sanitized:
	@ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1:handle_segv=0:handle_sigfpe=0 \
		scripts/variant sanitized CFLAGS='$(SANITIZERS)' test ONLY='$(ONLY)'

.PHONY: fuzz test-sanitized

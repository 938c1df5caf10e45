# docs/installing.md lists the targets.
MAKEFLAGS += -j$(shell nproc) --no-print-directory

PREFIX ?= /usr/local
CFLAGS ?= -O2 -g
ALL_CPPFLAGS = -I. -D_GNU_SOURCE $(SYSTEM_INCLUDES)
ALL_CFLAGS := -std=c23 -Wall -Wextra -pthread $(WERROR) $(CFLAGS)
# For the libraries in the archive of `make dist`. The old kind of run path also serves their own needs.
RUN_PATH := -Wl,--disable-new-dtags,-rpath,'$$ORIGIN/../lib'
LINK = $(CC) $(ALL_CFLAGS) $(LDFLAGS) $(RUN_PATH) -o $@ $(filter %.o,$^) $(filter %.a,$^) $(LIBRARIES)

SOURCES := $(filter-out tui/main.c,$(sort $(shell find runtime tui -name '*.c')))
TEST_SOURCES := $(filter-out tests/bench/% tests/fuzz/%,$(sort $(shell find tests -name '*.c')))
EMBEDDED := $(sort $(shell find snippets runtime -name '*.cu' -o -name '*.cuh' -o -path '*/include/*' -type f))
OBJECTS := $(SOURCES:%.c=build/%.o) build/embedded.o

build/warpbox: build/tui/main.o build/libwarpbox.a
	@echo "link $@"
	@$(LINK)

build/warpbox-tests: $(TEST_SOURCES:%.c=build/%.o) build/libwarpbox.a build/TEST_SOURCES.list
	@echo "link $@"
	@$(LINK)

build/libwarpbox.a: $(OBJECTS) build/SOURCES.list
	@rm -f $@
	@$(AR) rcs $@ $(OBJECTS)

build/%.o: %.c
	@mkdir -p $(@D)
	@echo "cc $<"
	@$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

build/embedded.o: scripts/embed $(EMBEDDED) build/EMBEDDED.list
	@scripts/embed $(EMBEDDED) | $(CC) $(ALL_CPPFLAGS) -std=c23 -x c -c -o $@ -

# Rewritten only when the list changes, so that a file added or removed rebuilds what holds it.
build/%.list: FORCE
	@mkdir -p $(@D)
	@echo '$($*)' | cmp -s - $@ || echo '$($*)' >$@

run: build/warpbox
	@build/warpbox $(FILE)

test test-gpu: need-test
test-remote: need-remote
bench-screen: need-bench
need-%: FORCE
	@scripts/need $*

dist: build/warpbox build/warpbox-tests $(patsubst tests/bench/%/,build/bench-%,$(dir $(wildcard tests/bench/*/*.mk)))
	@scripts/dist $^

install: build/warpbox
	@DESTDIR='$(DESTDIR)' PREFIX='$(PREFIX)' scripts/install

toolkit:
	@scripts/fetch-toolkit $(VERSION)

clean:
	rm -rf build

build/config.mk: scripts/configure scripts/need
	@mkdir -p $(@D)
	@scripts/configure >$@.part
	@mv $@.part $@

ifneq ($(filter-out clean toolkit,$(or $(MAKECMDGOALS),build/warpbox)),)
include build/config.mk
# Set up again if the toolkit has gone.
ifeq ($(shell test -d $(CUDA_INCLUDE)'' && echo present)$(MAKE_RESTARTS),)
build/config.mk: FORCE
endif
endif

.PHONY: run install dist toolkit clean FORCE
.DELETE_ON_ERROR:
include scripts/lint.mk $(sort $(shell find runtime tests -name '*.mk'))
-include $(shell find build/runtime build/tui build/tests -name '*.d' 2>/dev/null)

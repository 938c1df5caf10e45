CUDA_INCLUDE ?= /usr/local/cuda/include
PACKAGES := glib-2.0 jansson ncursesw panelw

CFLAGS ?= -O2 -g
ALL_CPPFLAGS := -I. -D_GNU_SOURCE -isystem $(CUDA_INCLUDE) \
	$(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(PACKAGES)))
ALL_CFLAGS := -std=c17 -Wall -Wextra -pthread $(WERROR) $(CFLAGS)
LIBRARIES := $(shell pkg-config --libs $(PACKAGES)) -lstdc++ -ldl -lm

SOURCES := $(filter-out tui/main.c,$(sort $(shell find runtime tui -name '*.c')))
TEST_SOURCES := $(filter-out tests/bench/%,$(shell find tests -name '*.c'))
EMBEDDED := $(sort $(shell find snippets runtime -name '*.cu' -o -name '*.cuh' -o -path '*/include/*' -type f))
OBJECTS := $(SOURCES:%.c=build/%.o) build/embedded.o

build/warpbox: build/tui/main.o build/libwarpbox.a
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBRARIES)

build/warpbox-tests: $(TEST_SOURCES:%.c=build/%.o) build/libwarpbox.a
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBRARIES)

build/libwarpbox.a: $(OBJECTS) build/SOURCES.list
	@rm -f $@
	@$(AR) rcs $@ $(OBJECTS)

build/%.o: %.c
	@mkdir -p $(@D)
	@echo "cc $<"
	@$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

# Rewritten only when the list changes, so that a file added or removed rebuilds what holds it.
build/%.list: FORCE
	@mkdir -p $(@D)
	@echo '$($*)' | cmp -s - $@ || echo '$($*)' >$@

build/embedded.o: scripts/embed $(EMBEDDED) build/EMBEDDED.list
	@mkdir -p $(@D)
	@scripts/embed $(EMBEDDED) | $(CC) $(ALL_CPPFLAGS) -x c -c -o $@ -

test: build/warpbox build/warpbox-tests
	@tests/run cpu

.PHONY: test FORCE
-include $(sort $(shell find runtime tests -name '*.mk'))
-include $(shell find build -name '*.d' 2>/dev/null)

# Nothing of ours calls the CUDA functions, so they are linked by name and exported for programs to find.
CUDART_OBJECTS := $(patsubst %.c,build/%.o,$(wildcard runtime/cudart/*.c))
BINARIES := build/warpbox build/warpbox-tests build/dist/warpbox build/dist/warpbox-tests

$(BINARIES): $(CUDART_OBJECTS) runtime/cudart/exports.list
$(BINARIES): LIBRARIES := -Wl,--dynamic-list=runtime/cudart/exports.list $(LIBRARIES)

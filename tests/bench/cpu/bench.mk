build/bench-cpu: build/tests/bench/cpu/bench.o build/tests/bench/cpu/loops.o build/tests/bench/cpu/oclgrind.o \
		build/tests/cpu/rig.o build/libwarpbox.a
	@echo "link $@"
	@$(LINK)

# The plain loops that the CPU device is set against.
build/tests/bench/cpu/loops.o: ALL_CFLAGS += -O2 -fno-tree-vectorize

bench-cpu: build/bench-cpu
	@build/bench-cpu $(ONLY)

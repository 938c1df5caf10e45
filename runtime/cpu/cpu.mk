# The executor's lane loops must vectorise at -O2, and a product may fuse with a sum only where it says so.
build/runtime/cpu/%.o build/tests/cpu/%.o: ALL_CFLAGS += -fopenmp-simd -ftree-vectorize -ffp-contract=off -fno-math-errno \
	-fno-trapping-math -fno-strict-aliasing

# The hooks run for every instruction, and compare whole warps of addresses.
build/runtime/count/%.o: ALL_CFLAGS += -fopenmp-simd -ftree-vectorize

# The Makefile of the archive, where everything is built already.
MAKEFLAGS += --no-print-directory

run:
	@build/warpbox $(FILE)

bench-cpu:
	@build/bench-cpu

bench-check:
	@build/bench-check

.PHONY: run
include tests/targets.mk

# The Makefile of the archive, where everything is built already.
run:
	@build/warpbox $(FILE)

.PHONY: run
include tests/targets.mk

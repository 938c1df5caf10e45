build/bench-check: build/tests/bench/check/bench.o build/tests/bench/cpu/oclgrind.o build/libwarpbox.a
	@echo "link $@"
	@$(LINK)

bench-check: build/bench-check build/warpbox
	@build/bench-check

# Targets that also work in the archive that `make dist` packs.
test: build/warpbox build/warpbox-tests
	@tests/run cpu '$(ONLY)'

test-gpu: build/warpbox build/warpbox-tests
	@tests/run gpu '$(ONLY)'

bench-screen: build/warpbox
	@python3 -B tests/bench/speed.py '$(ONLY)'

.PHONY: test test-gpu bench-screen

# Targets that also work in the archive that `make dist` packs.
test: build/warpbox build/warpbox-tests
	@tests/run cpu '$(ONLY)'

test-gpu: build/warpbox build/warpbox-tests
	@tests/run gpu '$(ONLY)'

test-remote: build/warpbox build/warpbox-tests
	@tests/run remote '$(ONLY)'

bench-screen: build/warpbox
	@python3 -B tests/bench/speed.py '$(ONLY)'

bench-timing: build/warpbox
	@python3 -B tests/bench/timing.py

bench-scale: build/warpbox
	@python3 -B tests/bench/scale.py '$(ONLY)'

bench-class: build/warpbox
	@python3 -B tests/bench/classroom.py

soak: build/warpbox
	@python3 -B tests/bench/soak.py $(ROUNDS)

# One after the other, as each needs the machine to itself.
bench:
	@$(MAKE) bench-cpu; status=$$?; $(MAKE) bench-check || status=1; $(MAKE) bench-timing || status=1; $(MAKE) bench-screen && exit $$status

.PHONY: bench-timing bench-scale bench-class soak test test-gpu test-remote bench bench-check bench-cpu bench-screen

# clang-tidy leaves a stamp for each file, so a second run looks only at what has changed.
LINTED := $(sort $(shell find runtime tui tests scripts -name "*.[ch]" -not -path "*/include/*" -not -path "tests/program/*/*"))
SHELL_SCRIPTS = $(shell grep -rlE '^.!(/usr/bin/env |/bin/)(ba)?sh' scripts tests .ci) scripts/completion.bash
PYTHON_FILES = $(shell find scripts tests -name '*.py')
PYTHON_TOOLS := build/lint/python/bin
# Ubuntu 22.04 has GLib 2.72.
TIDY_FLAGS = $(ALL_CPPFLAGS) -std=c23 -Werror=deprecated-declarations \
	-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_72 -DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_72

lint: lint-format lint-layers lint-shell lint-python $(patsubst %.c,build/lint/%.tidy,$(filter %.c,$(LINTED)))
	@echo "lint: clean"

lint-format: need-lint
	@clang-format-22 --dry-run --Werror $(LINTED)

lint-layers:
	@if grep -rnE '#\s*include\s*["<](\.\./)*tui/' runtime; then echo "runtime/ may not include tui/"; exit 1; fi

lint-shell: need-lint
	@shellcheck $(SHELL_SCRIPTS)

lint-python: $(PYTHON_TOOLS)/mypy
	@$(PYTHON_TOOLS)/ruff format --no-cache --quiet --line-length 110 --diff $(PYTHON_FILES)
	@$(PYTHON_TOOLS)/ruff check --no-cache --quiet --line-length 110 --select E,F,W,B,I,UP,ANN,SIM $(PYTHON_FILES)
	@$(PYTHON_TOOLS)/mypy --strict --no-error-summary --cache-dir build/lint/mypy $(PYTHON_FILES)

$(PYTHON_TOOLS)/mypy: | need-lint
	@echo "Installing ruff and mypy into build/lint/."
	@python3 -m venv build/lint/python
	@$(PYTHON_TOOLS)/pip install -q 'ruff==0.17.*' 'mypy==2.5.*'

# The object stands for the file and every header that it reads.
build/lint/%.tidy: build/%.o .clang-tidy | need-lint
	@mkdir -p $(@D)
	@echo "tidy $*.c"
	@clang-tidy-22 --quiet $*.c -- $(TIDY_FLAGS) >$@.log 2>&1 || { cat $@.log; exit 1; }
	@mv $@.log $@

format: need-lint $(PYTHON_TOOLS)/mypy
	@clang-format-22 -i $(LINTED)
	@$(PYTHON_TOOLS)/ruff format --no-cache --quiet --line-length 110 $(PYTHON_FILES)

.PHONY: lint lint-format lint-layers lint-shell lint-python format
.SECONDARY: $(patsubst %.c,build/%.o,$(filter %.c,$(LINTED)))

# Each target sets up what it needs. Python 3.11 to 3.14 must be there already.
PYTHON ?= python3
BIN := .venv/bin

# Every command waits for the disk, so the tests keep their folders in memory where it has 8 GB free.
IN_MEMORY := $(shell df --output=avail /dev/shm 2>/dev/null | awk 'NR == 2 && $$1 > 8000000 {print "TMPDIR=/dev/shm"}')
PYTEST := $(IN_MEMORY) $(BIN)/pytest -o tmp_path_retention_policy=failed -o tmp_path_retention_count=1

.PHONY: demo quick test chromium interop lint wheel

demo: .venv/installed
	$(BIN)/pitwatch demo

# The rules, the ledger, the odds and the devices' protocols. It needs no browser.
quick: .venv/installed
	$(PYTEST) -n 2 --dist worksteal tests/games tests/journal tests/ledger tests/odds tests/hardware/protocols tests/test_docs.py

# The tests start hundreds of processes, which would each compile the source where Python is told to keep no bytecode.
# Much of a test is waiting for them, so it takes three workers to fill two cores.
test:
	tools/ensure npm npm
	$(MAKE) --no-print-directory --jobs=2 .venv/installed chromium
	$(BIN)/python -m compileall -q -j 0 service hardware tools
	$(PYTEST) -n 3 --dist worksteal

chromium:
	command -v chromium >/dev/null || tools/ensure chromium-headless-shell chromium-headless-shell

# Against real browsers, proxies and other programs, from Debian and conda-forge. It needs micromamba on PATH.
interop: .venv/installed .interop/installed
	tools/ensure ffmpeg ffmpeg
	tools/ensure nginx nginx-light
	tools/ensure openssl openssl
	tools/ensure WebKitWebDriver webkit2gtk-driver
	tools/ensure Xvfb xvfb
	tools/ensure soffice libreoffice-calc-nogui
	PATH="$$PATH:/usr/sbin:$(CURDIR)/.interop/bin" $(BIN)/pytest -n 3 --dist worksteal tests/interop

lint: .venv/installed node_modules/installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy --strict
	$(BIN)/lint-imports
	$(BIN)/python tools/check_scripts.py

wheel: .venv/installed
	$(BIN)/pip wheel --quiet --no-deps --wheel-dir dist .

.venv/installed: pyproject.toml constraints.txt package.json
	tools/ensure npm npm
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable '.[dev]'
	touch $@

.interop/installed: Makefile
	micromamba create --yes --quiet --prefix $(CURDIR)/.interop --override-channels -c conda-forge python=3.13 traefik mediamtx \
		litestream=0.5.10 rclone openssh nss_wrapper
	touch $@

node_modules/installed: package.json package-lock.json
	tools/ensure npm npm
	npm install --ignore-scripts --no-audit --no-fund
	touch $@

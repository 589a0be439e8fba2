# Each target installs what it needs under .toolchain/, without root, and costs nothing the second time.
MARTLET_TOOLCHAIN ?= $(CURDIR)/.toolchain
JOBS ?= $(shell nproc)
export MARTLET_TOOLCHAIN
export CCACHE_DIR ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/martlet-build/ccache
export CCACHE_BASEDIR := $(CURDIR)
export CCACHE_COMPILERCHECK := content
override MARTLET_CORPUS := $(abspath $(MARTLET_CORPUS))
export MARTLET_CORPUS

bin := $(MARTLET_TOOLCHAIN)/build/bin
configure = @grep -qs '^MARTLET_TESTS:BOOL=$(2)' build/CMakeCache.txt && test -f build/build.ninja || \
	"$(bin)/cmake" -S . -B build -G Ninja --toolchain cmake/toolchain.cmake -DCMAKE_BUILD_TYPE=Release $(1)
ninja := "$(bin)/ninja" -C build -j $(JOBS)
ctest := "$(bin)/ctest" --test-dir build -j $(JOBS) --output-on-failure --no-tests=error

.PHONY: build demo test test-adapters test-trino test-mariadb gates lint format fuzz bench local-model local-embeddings clean configure-tests
.PHONY: library site site-parts test-site fit package test-packages install

build:
	@scripts/setup build
	$(call configure,,)
	@$(ninja) martlet

# Those that the README's first commands use. `martlet example NAME` makes any other.
example_data := $(foreach name,shop cafes ledger,examples/$(name)/$(name).duckdb)

demo: build $(example_data)
	@build/bin/martlet demo

$(example_data): $(wildcard examples/*/*.sql) | build
	@build/bin/martlet example $(notdir $(@D)) --force >/dev/null

configure-tests:
	@scripts/setup build test
	$(call configure,-DMARTLET_TESTS=ON,ON)

test: configure-tests
	@scripts/setup dbt metricflow pytest web mysql
	@$(ninja)
	@$(ctest)

library: build
	@$(ninja) library

# The WebAssembly that `martlet site` needs.
site: build site-parts
site-parts:
	@scripts/setup build wasm duckdb
	@JOBS=$(JOBS) scripts/build-site

test-site: site
	@scripts/setup web
	@MARTLET_PROGRAM=$(CURDIR)/build/bin/martlet "$(bin)/node" tests/site/site.test.mjs

adapters := trl skyrl openenv verifiers
test-adapters: build
	@scripts/setup test
	@printf '%s\n' $(adapters) | xargs -P $(JOBS) -n 1 scripts/test-adapter

test-trino: configure-tests
	@scripts/setup trino
	@$(ninja)
	@scripts/test-trino

test-mariadb: configure-tests
	@PATH="$$PATH:/usr/sbin" command -v mariadbd >/dev/null || { echo "install MariaDB's server first" >&2; exit 1; }
	@scripts/setup mysql
	@$(ninja)
	@MARTLET_TEST_MARIADB=1 GTEST_FILTER='*Engines*:*Mysql*' $(ctest) --label-regex gtest

gates: build
	@scripts/gates

lint: configure-tests
	@scripts/setup lint web
	@scripts/lint

format:
	@scripts/setup lint web
	@git ls-files -co --exclude-standard '*.js' '*.mjs' '*.css' | PATH="$(bin):$$PATH" \
		xargs "$(MARTLET_TOOLCHAIN)/web/node_modules/.bin/prettier" --print-width 120 --log-level warn --write
	@git ls-files -co --exclude-standard '*.cpp' '*.h' | xargs "$(MARTLET_TOOLCHAIN)/lint/bin/clang-format" -i

FUZZ_SECONDS ?= 600
fuzz:
	@scripts/setup build fuzz
	@scripts/fuzz $(FUZZ_SECONDS) $(FUZZ_FLAGS)

bench: configure-tests
	@scripts/setup bench metricflow skyrl mysql web
	@$(ninja) martlet benchmarks
	@bench/run $(ONLY)

fit: build
	@scripts/setup pytest
	@$(ninja) readings
	@rm -rf build/fit
	@"$(MARTLET_TOOLCHAIN)/pytest/bin/python" fit/fit.py build "$(or $(MARTLET_CORPUS),$(error set MARTLET_CORPUS))"

local-model:
	@scripts/local-model chat $(FLAGS)

local-embeddings:
	@scripts/local-model embeddings $(FLAGS)

package: site library
	@scripts/setup package
	@scripts/package

test-packages: package
	@scripts/test-packages

PREFIX ?= /usr/local
install: site library
	@scripts/setup package
	@scripts/package "$(DESTDIR)$(patsubst ~/%,$(HOME)/%,$(PREFIX))"

clean:
	rm -rf build

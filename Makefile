OUT := build/out
DIST := app/internal/site/dist
ADDR ?= 127.0.0.1:8000
PREFIX ?= /usr/local
BIN = $(patsubst ~/%,$(HOME)/%,$(PREFIX))/bin
TARGETS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64
export STAMP := -X main.commit=$(or $(shell git describe --always --dirty --abbrev=40 --exclude="*" 2>/dev/null),unknown)
CORPUS ?= ../shared/corpus
REPEATS ?= 5
SESSIONS ?= 10
AGENT := .*
FUZZTIME ?= 10m
FUZZ := go test -run NONE -fuzztime $(FUZZTIME) -fuzzminimizetime 100x -fuzz
WASM := GOOS=js GOARCH=wasm
LINT_VERSION := v2.15.0
LINT := $(OUT)/golangci-lint-$(LINT_VERSION)/golangci-lint
PEER := gpt-tokenizer@4.1.2
AXE := axe-core@4.14.1
AGENTS := @anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.3 opencode-ai@1.19.5 @opencode/cli@2.2.5
NPM_INSTALL := npm install --no-save --no-package-lock --ignore-scripts --no-audit --no-fund --prefix
WITH_AGENTS := go test -C app/conformance -tags conformance -count=1 -exec 'sh $(abspath build/offline.sh)'

.PHONY: run build install dist test test-dist accessibility firefox lint bench fuzz eval agents conformance differential calibration screenshots chromium clean

run: build
	$(OUT)/carryover serve --addr $(ADDR)

build:
	sh build/site.sh $(OUT)/parts
	rm -rf $(OUT)/site
	go run ./app/internal/site/seal $(OUT)/parts $(OUT)/site
	find $(DIST) -mindepth 1 ! -name .keep -delete
	cp -R $(OUT)/site/. $(DIST)
	gzip -rn $(DIST)/release-*
	CGO_ENABLED=0 go build -trimpath -ldflags="$(STAMP)" -o $(OUT)/carryover ./app/cmd/carryover

install: build
	install -d "$(DESTDIR)$(BIN)"
	install -m 755 $(OUT)/carryover "$(DESTDIR)$(BIN)/carryover"

dist: build
	sh build/dist.sh $(OUT)/site $(OUT)/dist $(TARGETS)

test: build chromium
	go test -count=1 -timeout 30m ./...
	go test -count=1 -race -run TestGoroutines ./core

test-dist: build chromium
	sh build/test-dist.sh

accessibility: build chromium
	mkdir -p $(OUT)/axe
	$(NPM_INSTALL) $(OUT)/axe $(AXE)
	go test -tags accessibility -count=1 -timeout 30m ./app/e2e -run TestEveryViewIsAccessible -screenshots $(abspath $(OUT))/screenshots

firefox: build chromium
	go test -tags firefox -count=1 -v ./app/e2e -run TestTheMainJobInFirefox

lint: $(LINT)
	go vet -tags conformance,eval,accessibility,firefox ./...
	$(WASM) go vet ./...
	$(LINT) run
	$(WASM) $(LINT) run

bench: build chromium
	mkdir -p $(OUT)/bench
	$(NPM_INSTALL) $(OUT)/bench $(PEER)
	$(WASM) go build -o $(OUT)/bench/counter.wasm ./app/bench/counter
	cp $(OUT)/parts/wasm_exec.js $(OUT)/bench/
	go run ./app/bench -corpus $(CORPUS) -repeats $(REPEATS)

fuzz:
	$(FUZZ) FuzzJSON ./core/internal/read
	$(FUZZ) FuzzAgainst ./core/internal/text/jsonscan
	$(FUZZ) FuzzProse ./core/internal/read
	$(FUZZ) FuzzNewIndex ./core/internal/facts
	$(FUZZ) FuzzCount ./core/internal/tokens/bpe

eval:
	go test -tags eval -count=1 -v ./core/internal/eval

agents:
	mkdir -p $(OUT)/agents
	$(NPM_INSTALL) $(OUT)/agents $(AGENTS)
	go build -o $(OUT)/agents/carryover ./app/cmd/carryover

conformance: agents
	$(WITH_AGENTS) -timeout 30m -v

differential: agents
	$(WITH_AGENTS) -timeout 0 -run 'TestDifferential/^$(AGENT)$$' -sessions $(SESSIONS) $(if $(SEED),-seed $(SEED))

calibration:
	go run ./app/cmd/carryover calibration $(CORPUS)/claude-code/* $(CORPUS)/codex/* $(CORPUS)/opencode/* \
		$(CORPUS)/other/* $(CORPUS)/../compacted/*.jsonl

screenshots: build chromium
	go test -count=1 ./app/e2e -run TestLayout -screenshots $(abspath $(OUT))/screenshots

chromium:
	@sh build/chromium.sh

clean:
	rm -rf $(OUT)
	find $(DIST) -mindepth 1 ! -name .keep -delete

$(LINT):
	GOBIN=$(abspath $(dir $(LINT))) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)

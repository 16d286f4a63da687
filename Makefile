# Needs Go, Node 20 or later, and make. Each target fetches whatever else it needs.

PORT ?= 8080
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64

export CGO_ENABLED := 0
GO_BUILD := go build -ldflags '-s -w'
LINT_VERSION := 2.12.2
# A golangci-lint 2 on PATH saves building it; version 1 has no fmt command.
LINT := $(shell golangci-lint --help 2>/dev/null | grep -q ' fmt ' && echo golangci-lint)
LINT := $(or $(LINT),.cache/lint-$(LINT_VERSION)/golangci-lint)
# Cached results hold absolute paths. Those of another checkout, since removed, would lose their //nolint lines.
export GOLANGCI_LINT_CACHE := $(CURDIR)/.cache/lint-results
NODE_MODULES := site/node_modules/.package-lock.json
# The binary embeds this copy of the page when it is built with the tag "page".
EMBEDDED_PAGE := core/cmd/leadline/page
# The page's build writes this go.mod, whose libraries start sooner; see site/engine/patched-libraries.mjs.
PATCHED_MODULES := .cache/wasm/wasm.mod

.DEFAULT_GOAL := help
.PHONY: help run build cli site relay notices package test-package test test-go test-race test-site test-relay lint lint-go lint-site format docs generate clean

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-16s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

run: build ## Serve the playground on localhost (PORT=8080)
	bin/leadline serve --port $(PORT)

build: site ## Build bin/leadline, dist/site and dist/npm
	rm -rf $(EMBEDDED_PAGE) && cp -R dist/site $(EMBEDDED_PAGE)
	$(GO_BUILD) -modfile $(PATCHED_MODULES) -tags page -o bin/leadline ./core/cmd/leadline

cli: ## Build only bin/leadline, without the page; needs no Node
	$(GO_BUILD) -o bin/leadline ./core/cmd/leadline

site: $(NODE_MODULES)
	cd site && npm run build

relay:
	go run github.com/syumai/workers/cmd/workers-assets-gen -mode go -o dist/relay
	GOOS=js GOARCH=wasm $(GO_BUILD) -trimpath -o dist/relay/app.wasm ./wasm/relay
	cp wasm/relay/wrangler.toml dist/relay/

notices: build relay
	go run ./scripts/release notices

package: notices vsix ## Pack binaries (PLATFORMS=os/arch ...), the npm package, the extension, the site and the relay into dist/
	go run ./scripts/release pack $(PLATFORMS)

test-package: PLATFORMS = $(shell go env GOOS)/$(shell go env GOARCH)
test-package: package ## Install the packages for this platform outside the checkout, and use them
	go test -count 1 -tags packaged ./scripts/release

test: test-go test-race test-site test-relay ## Run the Go, wasm and browser tests

test-go:
	go test ./...

# The detector makes a test some five times slower. So it runs where goroutines meet, and skips the tests that only put
# the scenarios through the same code again, and runaway input.
RACE_PACKAGES := ./core ./core/chartrepo ./core/cmd/... ./core/internal/parallel
RACE_SKIP := TenTimes|Slips|Damaged|Planted|FitTheirSchema|WarmEngine|Sparing|AfterAnEdit|Outlast|Triggers|TestFixes|UTF|Scenarios/.*/limit

test-race: export CGO_ENABLED := 1
test-race: ## Run Go tests under the race detector; needs a C compiler
	GORACE=atexit_sleep_ms=0 go test -race -skip '$(RACE_SKIP)' $(RACE_PACKAGES)

test-site: build
	CHROMIUM="$$(scripts/find-chromium.sh)" && FIREFOX="$$(scripts/find-firefox.sh)" && export CHROMIUM FIREFOX && cd site && npm test

test-relay: relay $(NODE_MODULES)
	WORKERD="$$(cd site && node -p 'require("workerd").default')" go test -count 1 -tags workerd -run Workerd ./core/chartrepo

lint: lint-go lint-site ## Run the linters and type checks

lint-go: $(filter .cache/%,$(LINT))
	$(LINT) run ./...
	GOOS=js GOARCH=wasm $(LINT) run ./wasm/...

lint-site: $(NODE_MODULES)
	cd site && npm run lint

format: $(filter .cache/%,$(LINT)) $(NODE_MODULES) ## Format the Go and TypeScript sources
	$(LINT) fmt ./...
	cd site && npm run format

docs: ## Write docs/rules.md again from the catalogue and its examples
	UPDATE=1 go test -count 1 -run RulesPage ./core

generate: ## Write the report's schema and the TypeScript types again from the types of core
	go run ./scripts/types

clean: ## Remove what was built
	rm -rf bin dist $(EMBEDDED_PAGE)

$(NODE_MODULES): site/package-lock.json
	cd site && npm ci --no-audit --no-fund

.cache/lint-$(LINT_VERSION)/golangci-lint:
	GOBIN="$(CURDIR)/$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(LINT_VERSION)

.PHONY: schemas
schemas: ## Write schemas/ again from the source of each Kubernetes version
	go run ./scripts/schemas schemas

# KUBE_BIN names a folder that has kube-apiserver and etcd already. ARGS are flags, as in ARGS='-seed 7 -v'.
KUBE_VERSION ?= 1.34.3
KUBE_BIN ?= .cache/kube-$(KUBE_VERSION)/bin

.PHONY: test-apiserver
test-apiserver: $(KUBE_BIN)/kube-apiserver ## Compare our verdicts on mutants with a real API server's; needs micromamba
	go run ./scripts/apiserver -bin $(KUBE_BIN) $(ARGS)

.cache/kube-%/bin/kube-apiserver:
	micromamba create --quiet --yes --prefix "$(CURDIR)/.cache/kube-$*" --channel conda-forge kubernetes-server=$* etcd

# CODE_SERVER names a folder in which conda-forge's code-server is installed already.
CODE_SERVER ?= .cache/code-server-4.114.0

.PHONY: vsix test-vscode
vsix: site ## Pack the VS Code extension as dist/leadline.vsix
	cd site && npm run build:vscode
	go run ./scripts/release extension

test-vscode: build vsix $(CODE_SERVER)/bin/code-server ## Install the extension into code-server and use it; needs micromamba
	CHROMIUM="$$(scripts/find-chromium.sh)" && export CHROMIUM && cd site && CODE_SERVER="$(abspath $(CODE_SERVER))" npm run test:vscode

.cache/code-server-%/bin/code-server:
	micromamba create --quiet --yes --prefix "$(CURDIR)/.cache/code-server-$*" --channel conda-forge code-server=$*

.PHONY: bench
CHARTS ?= $(wildcard ../shared/charts)
HELM ?= helm
KUSTOMIZE ?= kustomize
bench: build ## Measure speed, sizes and limits beside the real tools (CHARTS=folder HELM=program KUSTOMIZE=program PARTS=...)
	CHROMIUM="$$(scripts/find-chromium.sh)" CHARTS="$(CHARTS)" HELM="$(HELM)" KUSTOMIZE="$(KUSTOMIZE)" PARTS="$(PARTS)" node scripts/bench/main.mjs

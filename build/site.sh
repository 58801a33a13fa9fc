#!/bin/sh
# Builds the static site into the folder $1, from the repository's root.
set -eu
site=$1
rm -rf "$site"
mkdir -p "$site/samples"
cp web/* "$site"
cp samples/*.json samples/*.jsonl "$site/samples"
install -m 644 "$(go env GOROOT)/lib/wasm/wasm_exec.js" "$site"
# Inlining adds a tenth to the download, so it is off where little time is spent.
small=
core=carryover/core/internal
for packages in crypto/... math/big net/... mime/... text/template/... archive/... compress/... regexp/syntax fmt time \
	vendor/... encoding/asn1 encoding/pem os io/fs log context html golang.org/x/text/... github.com/google/uuid github.com/yuin/... \
	github.com/dlclark/... github.com/pkoukk/... github.com/maxence-charriere/... \
	carryover/core carryover/core/view $core/reference $core/provider $core/models \
	github.com/tailscale/... carryover/app/... $core/read/... $core/write $core/stored $core/compact $core/strategy/... \
	$core/summary $core/recall $core/repeats $core/findings $core/text/jsonc $core/notes $core/facts/...; do
	small="$small -gcflags=$packages=-l"
done
# These are among them, but go through every item or every word.
for packages in carryover/app/internal/worker/column $core/read/parse $core/read/claudecode $core/read/anthropic \
	$core/facts $core/facts/reasons golang.org/x/text/transform golang.org/x/text/encoding/...; do
	small="$small -gcflags=$packages="
done
# shellcheck disable=SC2086 # the flags are words
GOOS=js GOARCH=wasm go build -trimpath -ldflags='-s -w' $small -o "$site/carryover.wasm" ./app/cmd/web
go run ./app/internal/site/assemble "$site"

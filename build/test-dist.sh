#!/bin/sh
# Builds a release and installs it from a fresh clone of HEAD, deletes the clone,
# and runs the main job on what is left.
set -eu
away=$(mktemp -d)
trap 'rm -rf "$away"' EXIT
git clone -q . "$away/clone"
make -C "$away/clone" dist install PREFIX="$away/my programs" TARGETS="$(go env GOOS)/$(go env GOARCH)"
(
	cd "$away/clone/build/out/dist"
	$(command -v sha256sum || echo shasum -a 256) -c SHA256SUMS
	tar -C "$away" -xzf carryover-site.tar.gz
	cp "carryover-$(go env GOOS)-$(go env GOARCH)" "$away/released"
)
rm -rf "$away/clone"
go test -count=1 -v ./app/e2e -run 'TestAPlainServer|TestServeOpens|TestVersion' -site "$away/carryover" -binary "$away/my programs/bin/carryover"
go test -count=1 -v ./app/e2e -run 'TestServeOpens|TestVersion' -binary "$away/released"

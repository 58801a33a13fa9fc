#!/bin/sh
# Writes a release into the folder $2: the site in $1 as an archive, a binary for
# each OS/ARCH that follows, and their checksums. `make dist` runs it.
set -eu
site=$1 dist=$2
shift 2
rm -rf "$dist"
mkdir -p "$dist"
cp -R "$site" "$dist/carryover"
cp LICENSE "$dist/carryover"
COPYFILE_DISABLE=1 tar -C "$dist" -czf "$dist/carryover-site.tar.gz" carryover
rm -r "$dist/carryover"
for target; do
	export CGO_ENABLED=0 GOOS="${target%/*}" GOARCH="${target#*/}"
	go build -trimpath -ldflags="-s -w $STAMP" -o "$dist/carryover-$GOOS-$GOARCH$(go env GOEXE)" ./app/cmd/carryover
done
cd "$dist"
$(command -v sha256sum || echo shasum -a 256) carryover-* >SHA256SUMS

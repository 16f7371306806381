#!/bin/sh
# Runs ./conformance on every fixture that has an expected result. $RUNNER may name an emulator.
set -eu
fixtures=$(dirname "$0")/../../fixtures
unpacked=$(mktemp -d)
trap 'rm -rf "$unpacked"' EXIT

cp -R "$fixtures/rdp" "$fixtures/s2dex" "$fixtures/f3d" "$fixtures/vi" "$unpacked"
chmod -R u+w "$unpacked"
gzip -dr "$unpacked"
${RUNNER-} ./conformance "$unpacked"/rdp/*/*.rdp "$unpacked"/s2dex/*/*.task \
    "$unpacked"/f3d/*/*.task "$unpacked"/vi/*.rdp

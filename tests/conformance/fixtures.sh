#!/bin/sh
# Runs ./conformance on every fixture that has an expected result. $RUNNER may name an emulator.
set -eu
fixtures=$(dirname "$0")/../../fixtures
unpacked=$(mktemp -d)
trap 'rm -rf "$unpacked"' EXIT

cp -R "$fixtures/rdp" "$fixtures/s2dex" "$fixtures/f3d" "$fixtures/vi" "$unpacked"
chmod -R u+w "$unpacked"
gzip -dr "$unpacked"
program=$PWD/conformance
cd "$unpacked" # for short names: Windows takes 32,767 characters of arguments
${RUNNER-} "$program" rdp/*/*.rdp s2dex/*/*.task f3d/*/*.task vi/*.rdp

#!/bin/sh
# Runs each libFuzzer target on its kept inputs, and on a few thousand seeded changes to them.
set -eu
found=$(mktemp -d)
trap 'rm -rf "$found"' EXIT
for corpus in "$(dirname "$0")"/corpus/*; do
    target=${corpus##*/}
    mkdir "$found/$target"
    "./fuzz-$target" -seed=1 -runs=2000 -timeout=120 "$found/$target" "$corpus"
done

#!/bin/sh
# Runs the commands of docs/front-ends.md, and compares what they draw with its pictures.
set -eu
top=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

mkdir "$work/build"
ln -s "$top/tools" "$work"
ln -s "$PWD/halftexel" "$PWD/level" "$PWD/robot" "$PWD/rotozoom" "$work/build"
cd "$work/build"
sed -n "s|^    \./|${RUNNER-} ./|p" "$top/docs/front-ends.md" | sh -ex
for picture in level robot rotozoom; do
    ${RUNNER-} ./halftexel diff $picture.png "$top/docs/pictures/$picture.png"
done

#!/bin/sh
# Runs the commands of docs/front-ends.md, and compares what they draw with its pictures.
set -eu
top=$(cd "$(dirname "$0")/../.." && pwd)
build=$PWD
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

# The same for docs/listing.md, which fails if the README's picture raises a warning. Its sines are
# the host's, so its pixels may differ from one to another.
ln -s "$build/lighthouse" .
sed -n "s|^    \./|${RUNNER-} ./|p" "$top/docs/listing.md" | sh -ex >/dev/null
${RUNNER-} ./halftexel render scene.task.gz --vi -o first.png
cmp first.png again.png

#!/bin/sh
# What the command and the plugin ask of Windows itself. $RUNNER may name wine.sh.
# shellcheck source=tests/cli/support.sh
. "$(dirname "$0")/../cli/support.sh"

run 0 verify "$fixtures/rdp/depth" --threads 2

# No byte is translated, in a file or in a pipe.
run 0 lower "$blended" -o lowered.rdp
run 0 lower - -o - <"$blended"
holds cmp out lowered.rdp
run 0 render "$blended" -o picture.png
run 0 diff lowered.rdp picture.png

# An output replaces a file whole, and never an input, whatever it is called.
run 0 render "$scene" -o picture.png
run 1 diff lowered.rdp picture.png
ln lowered.rdp linked.rdp
cp lowered.rdp kept.rdp
for name in lowered.rdp LOWERED.RDP '.\lowered.rdp' linked.rdp; do
    refused 'is the input' render lowered.rdp --dump-rdram "$name"
done
holds cmp lowered.rdp kept.rdp
refused 'also the output' render lowered.rdp --dump-rdram dump --dump-hidden ./dump
refused 'cannot write' render lowered.rdp -o missing/picture.png
holds test -z "$(find . -name '.halftexel-*')"

# The example adapter is a DLL that uses the library's.
cp "$build"/.libs/*.dll .
run 0 diff lowered.rdp --peer reference-peer.dll
# shellcheck disable=SC2086 # RUNNER may have arguments
holds ${RUNNER-} "$build/mock-core.exe" mupen64plus-video-halftexel.dll

[ $failures = 0 ]

#!/bin/sh
# Runs mupen64plus with the plugin on mupen64plus_rom.s, and checks every pixel of its screenshots.
set -eu
source=$(cd "$(dirname "$0")" && pwd)/mupen64plus_rom.s
plugin=$PWD/.libs/mupen64plus-video-halftexel.so
halftexel=$PWD/halftexel
PATH=$PATH:/usr/games

skip() {
    echo "skipped: no $1"
    exit 77
}

fail() {
    echo "FAIL: $1"
    cat log
    exit 1
}

rsp_plugin() {
    find /usr/lib/*/mupen64plus /usr/lib/mupen64plus /usr/local/lib/mupen64plus \
        -name "mupen64plus-rsp-$1.so" 2>/dev/null | grep -m 1 .
}

for program in mupen64plus mips-linux-gnu-as convert compare; do
    command -v $program >/dev/null || skip $program
done
for rsp in hle z64; do
    rsp_plugin $rsp >/dev/null || skip mupen64plus-rsp-$rsp
done

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export HOME="$work" XDG_CONFIG_HOME="$work" XDG_DATA_HOME="$work" XDG_CACHE_HOME="$work"
unset DISPLAY WAYLAND_DISPLAY SDL_VIDEODRIVER

mips-linux-gnu-as -EB -o rom.o "$source"
mips-linux-gnu-ld -EB -Ttext 0xA0200000 -e 0xA0200000 -o rom.elf rom.o
mips-linux-gnu-objcopy -O binary -j .text rom.elf rom.z64

# play RSP [OPTION...]: leaves a screenshot in shots/, and the messages in log.
play() {
    rsp=$(rsp_plugin "$1")
    shift
    rm -rf shots config
    mkdir shots config
    timeout 60 mupen64plus --configdir config --gfx "$plugin" --rsp "$rsp" --audio dummy \
        --input dummy --set 'Core[GbCameraVideoCaptureBackend1]=dummy' --nospeedlimit \
        --sshotdir shots --testshots 7 "$@" rom.z64 >log 2>&1 || fail "mupen64plus stalled or failed"
}

# expect NAME UPPER LOWER: the picture, given the colours that the task leaves.
# The thin line covers two eighths of its pixels, so the VI blends what the CPU left of it with blue.
expect() {
    convert -size 640x240 xc:black +antialias \
        -fill '#0000F8' -draw 'rectangle 8,0 632,239' \
        -fill '#F80000' -draw 'rectangle 20,20 83,39' \
        -fill '#F8F8F8' -draw 'rectangle 100,100 199,100' \
        -fill '#3E3EF8' -draw 'rectangle 200,100 299,100' \
        -fill "$2" -draw 'rectangle 400,160 431,167' \
        -fill "$3" -draw 'rectangle 400,168 431,175' \
        -sample '640x480!' "$1.png"
}

same() {
    compare -metric AE "$1" "$2" null: 2>differences || fail "$3: $(cat differences) pixels differ"
}

# replay RSP CAPTURE PICTURE
replay() {
    play "$1" --set "Video-Halftexel[Capture]=$2"
    "$halftexel" render "$2" --vi -o replay.png
    convert replay.png -sample '640x480!' replay.png
    same "$3" replay.png "the capture $2"
}

advice_count() {
    grep -c 'choose a low-level RSP plugin' log || true
}

expect low '#F800F8' '#F800F8'
expect high '#00F800' '#F8F800'

play z64
same low.png shots/*.png "low-level RSP"
[ "$(advice_count)" = 0 ] || fail "advice to a user who needs none"

# This driver has no OpenGL, so no window can be opened.
export SDL_VIDEODRIVER=dummy

play hle
grep -q 'Running without a window' log || fail "no word of the missing window"
same high.png shots/*.png "HLE RSP"
[ "$(advice_count)" = 1 ] || fail "the advice on other microcode must come once"

play z64 --set 'Video-Halftexel[Backend]=ref' --set 'Video-Halftexel[Threads]=3' \
    --set 'Video-Halftexel[Window]=False' --set 'Core[DisableExtraMem]=True'
same low.png shots/*.png "the reference"
grep -q 'back end ref, threads 3' log || fail "the settings were not taken"

replay z64 game.rdp low.png
replay hle game.rdp.GZ high.png
gzip -t <game.rdp.GZ

cp game.rdp kept.rdp
play hle --set 'Video-Halftexel[Capture]=game.rdp'
cmp game.rdp kept.rdp || fail "a capture was replaced"
grep -q 'Not recording to game.rdp' log || fail "no word of the existing capture"

(
    trap '' XFSZ
    ulimit -f 128
    play hle --set 'Video-Halftexel[Capture]=large.rdp'
)
same high.png shots/*.png "after a failed capture"
grep -q 'Gave up recording to large.rdp' log || fail "no word of the failed capture"
[ ! -e large.rdp ] || fail "half a capture was left"

play hle --set 'Video-Halftexel[Backend]=mmx'
grep -q 'Cannot start with Backend = "mmx"' log || fail "a bad setting was not refused"

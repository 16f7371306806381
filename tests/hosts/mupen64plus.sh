#!/bin/sh
# Runs mupen64plus with the plugin on mupen64plus_rom.s, and checks every pixel that it shows.
set -eu
source=$(cd "$(dirname "$0")" && pwd)/mupen64plus_rom.s
plugin=$PWD/.libs/mupen64plus-video-halftexel.so
halftexel=$PWD/halftexel
front_end=$PWD/front-end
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

# play RSP [OPTION...]: leaves screenshots in shots/, and the messages in log. The core counts
# tasks, of which the ROM has three in a field, and takes a screenshot only after the last of them.
shots=11
play() {
    rsp=$(rsp_plugin "$1")
    shift
    rm -rf shots config
    mkdir shots config
    timeout 60 mupen64plus --configdir config --gfx "$plugin" --rsp "$rsp" --audio dummy \
        --input dummy --set 'Core[GbCameraVideoCaptureBackend1]=dummy' --nospeedlimit \
        --sshotdir shots --testshots "$shots" --nosaveoptions "$@" rom.z64 >log 2>&1 || fail "mupen64plus stalled or failed"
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
        -fill '#00F8F8' -draw 'rectangle 450,160 481,175' \
        -fill '#F8F8F8' -draw 'rectangle 500,160 531,175' \
        -sample '640x480!' "$1.png"
}

same() {
    compare -metric AE "$1" "$2" null: 2>differences || fail "$3: $(cat differences) pixels differ"
}

# replay CAPTURE PICTURE: counts the frames in $frames, and checks the last but one, if there are
# several. The emulator stops in the middle of the last.
replay() {
    rm -rf frames
    mkdir frames
    "$halftexel" render "$1" --vi -o frames/%04d.png 2>>log || fail "$1 does not play"
    frames=$(find frames -type f | wc -l)
    convert "$(find frames -type f | sort | tail -n 2 | head -n 1)" -sample '640x480!' replay.png
    same "$2" replay.png "the capture $1"
}

setting() {
    echo "Video-Halftexel[$1]=$2"
}

expect low '#F800F8' '#F800F8'
expect high '#00F800' '#F8F800'

play z64
same low.png shots/*.png "low-level RSP"

# Mesa gives its latest version unless it is told not to.
for context in compatibility core es gl2; do
    version=3.3COMPAT
    [ $context != gl2 ] || version=2.1
    [ $context != core ] || version=3.3
    MESA_GL_VERSION_OVERRIDE=$version MESA_GLES_VERSION_OVERRIDE=2.0 LIBGL_ALWAYS_SOFTWARE=1 \
        timeout 60 "$front_end" $context rom.z64 "$plugin" "$(rsp_plugin hle)" >window.ppm 2>log ||
        fail "pause, resize and unpause in a $context context"
    same high.png window.ppm "the window, in a $context context"
done

# This driver has no OpenGL, so no window can be opened.
export SDL_VIDEODRIVER=dummy

play hle
grep -q 'Running without a window' log || fail "no word of the missing window"
same high.png shots/*.png "HLE RSP"
grep -q 'tasks: [1-9][0-9]* at a high level, [1-9][0-9]* interpreted' log || fail "no count of tasks"

play z64 --set "$(setting Backend ref)" --set "$(setting Threads 3)" \
    --set "$(setting Window False)" --set 'Core[DisableExtraMem]=True'
same low.png shots/*.png "the reference"
grep -q 'back end ref, threads 3' log || fail "the settings were not taken"

play z64 --set "$(setting Capture game.rdp)"
replay game.rdp low.png
play hle --set "$(setting Capture game.rdp.GZ)"
replay game.rdp.GZ high.png
gzip -t <game.rdp.GZ

cp game.rdp kept.rdp
play hle --set "$(setting Capture game.rdp)"
cmp game.rdp kept.rdp || fail "a capture was replaced"
grep -q 'Not recording to game.rdp' log || fail "no word of the existing capture"

shots=29
play hle --set "$(setting Capture one.rdp)" --set "$(setting CaptureStart 5)" \
    --set "$(setting CaptureFields 1)"
replay one.rdp high.png
[ "$frames" = 1 ] || fail "$frames fields were recorded for 1"
! grep -qE 'SECSSECS|SCESSCES' one.rdp || fail "the capture holds memory that no frame reads"

shots=11,26,41
play hle --set "$(setting Capture shot.rdp.gz)" --set "$(setting CaptureOnScreenshot True)" \
    --set "$(setting CaptureFields 2)"
for number in 1 2; do
    replay shot-$number.rdp.gz high.png
    [ "$frames" = 2 ] || fail "$frames fields were recorded for 2"
done

# The disk fills soon after the first frames.
shots=1799
for name in full.rdp full.rdp.gz; do
    play hle --set "$(setting Capture "start-$name")" --set "$(setting CaptureFields 8)"
    (
        trap '' XFSZ
        ulimit -f $(($(wc -c <"start-$name") / 512 + 8))
        play hle --set "$(setting Capture $name)"
    )
    kept=$(sed -n "s/.*Gave up recording to $name.*keeps the first \([0-9]*\) fields/\1/p" log)
    [ -n "$kept" ] || fail "no word of the failed capture"
    same high.png shots/*.png "after a failed capture"
    replay $name high.png
    [ "$frames" -ge "$kept" ] && [ "$kept" -ge 8 ] || fail "$frames of $kept fields were kept"
done

play hle --set "$(setting Backend mmx)"
grep -q 'Cannot start with Backend = "mmx"' log || fail "a bad setting was not refused"

#!/bin/sh
# Hunting the faults of an outside renderer. It needs shared libraries.
# shellcheck source=tests/cli/support.sh
. "$(dirname "$0")/support.sh"
[ -f "$faulty" ] || exit 77

run 0 bench "$sprite.task.gz" "$depth.rdp.gz" --peer "$good" --peer "$faulty" --time 0
holds [ "$(grep -c 'peer.so .* same$' out)" = 4 ]
says "geometric mean"
run 0 verify "$sprite.task.gz" "$depth.rdp.gz" --peer "$faulty"
run 0 fuzz --cases 20 --peer "$good"
refused "cannot be two" diff "$scene" --peer "$good" --peer "$good"
refused "cannot load" diff "$scene" --peer "$scene"
refused "nothing to reduce" reduce "$sprite.rdp.gz" --peer "$faulty" -o none.rdp

# The first frame's first sprites, so that each run is short.
run 0 lower "$blended" -o whole.rdp
head -c 271000 whole.rdp >start
run 0 lower start --keep-going -o sprites.rdp
run 0 diff sprites.rdp --peer "$faulty"

# A reduction keeps the stage, and is free of the peer's other fault: its scissor starts wide open.
export FAULT FAULT_FROM=0
for stage in load fetch filter combiner blender; do
    FAULT="$stage scissor"
    run 1 diff sprites.rdp --peer "$faulty"
    holds [ "$(field stage)" = $stage ]
    case $stage in
    load) says "command .*number=35 LoadBlock" ;;
    *) says "command .*number=38 TextureRectangle" ;;
    esac
    run 0 reduce sprites.rdp --peer "$faulty" -o small.rdp
    holds [ "$(field commands)" -lt 20 ]
    holds [ "$(field bytes)" -le 64 ]
    run 1 diff small.rdp --peer "$faulty"
    holds [ "$(field stage)" = $stage ]
    says "pixels *count=1 "
    FAULT=scissor
    run 0 diff small.rdp --peer "$faulty"
done

# Most renderers load something of a block that is too long, and fuzzing does not hold it against them.
FAULT=long
run 0 fuzz --cases 900 --seed 5 --peer "$faulty"

FAULT=blender
run 0 bench small.rdp --peer "$faulty" --time 0
says "bytes differ"
run 1 fuzz --peer "$faulty" -o found.rdp
run 1 diff found.rdp --peer "$faulty"
run 0 render sprites.rdp --peer "$faulty" -o theirs.png
run 1 diff sprites.rdp theirs.png
run 0 diff sprites.rdp theirs.png --peer "$faulty"

FAULT=hidden
cp "$sprite.rdp.gz" case.rdp.gz && cp "$sprite.want.gz" case.want.gz
for command in "diff case.rdp.gz" "verify case.rdp.gz" "fuzz --cases 20 -o found.rdp"; do
    # shellcheck disable=SC2086
    run 1 $command --peer "$faulty" && run 0 $command --peer "$faulty" --no-hidden
done

# Each draw is judged from the same memory: the second is right, though it blends with the first.
# shade MODES RENDER COMBINE...: a 4x2 image at 0x1000, and a way to draw on it.
shade() {
    rdp 0x3F100003 0x1000 && rdp 0x3E000000 0x1010 && rdp 0x2D000000 0x10008
    rdp $((0x2F000000 | $1)) "$2" && rdp "$3" "$4"
}
plain="0x3CFFFFFF 0xFFFDF6FB" # PRIMITIVE
shaded="0x3CFFFFFF 0xFFFE793C"
rectangle() { rdp 0x3A000000 "$1" && rdp 0x36010008 0; }
# shellcheck disable=SC2086
{
    header && shade 0xF0 0 $plain && rectangle 0x080808FF
    shade 0xF0 0x00404040 0x3CFFFFFF 0xFFFEFB7D && rdp 0x3B000000 0xFF000080 && rdp 0x36010008 0
    shade 0xF0 0 $plain && rectangle 0xF0F0F0FF && words 4 6
} >three.rdp
FAULT=combiner
run 1 diff three.rdp --peer "$faulty" --all
says "#6 .*pixels=8 .*a=0x0843 b=0x4843 stage=combiner"
says "#20 .*stage=combiner"
says "draws *judged=3 different=2"
says "in_b *value=0x4843 .*color=(9,1,1)"
run 0 reduce three.rdp --peer "$faulty" --command 20 -o third.rdp
run 1 diff third.rdp --peer "$faulty"
says "in_a *value=0xF7BD"
refused "agree on command 13" reduce three.rdp --peer "$faulty" --command 13 -o none.rdp

# A tolerance moves the first difference.
FAULT="fill combiner"
# shellcheck disable=SC2086
{ header && fill 0x1235 && shade 0xF0 0 $plain && rectangle 0x080808FF && words 4 6; } >two.rdp
run 1 diff two.rdp --peer "$faulty"
holds [ "$(field stage)" = fill ]
run 1 diff two.rdp --peer "$faulty" --tolerance 1
holds [ "$(field stage)" = combiner ]
run 0 diff two.rdp --peer "$faulty" --tolerance 8

# The depth image starts where the colour image ends, and the combiner's error is lost in five bits.
FAULT="depth faint"
# shellcheck disable=SC2086
{ header && shade 0xF0 0x24 $plain && rdp 0x2E000000 0x10000000 && rectangle 0x808080FF &&
    words 4 6; } >depth.rdp
run 1 diff depth.rdp --peer "$faulty"
says "stage=depth address=0x00101[01] x=0 y=0"

# A second fault at the same pixel stays out of a reduction.
FAULT="combiner blender"
# shellcheck disable=SC2086
{ header && shade 0xF0 0x00404040 $plain && rectangle 0x80808080 && words 4 6; } >both.rdp
run 0 reduce both.rdp --peer "$faulty" -o late.rdp
says stage=blender
FAULT=combiner
run 0 diff late.rdp --peer "$faulty"

# What docs/accuracy.md knows
FAULT=shadeless
# shellcheck disable=SC2086
{ header && shade 0xF0 0 $shaded && rdp 0x08800008 0x00080000 0x40000 0 0 0 0x40000 0 &&
    words 4 6; } >shadeless.rdp
run 1 diff shadeless.rdp --peer "$faulty"
says "stage=shade .*known=shadeless-triangle"
FAULT=noise
# shellcheck disable=SC2086
{ header && shade 0xB0 0 $plain && rectangle 0x848484FF && words 4 6; } >noise.rdp
run 1 diff noise.rdp --peer "$faulty"
says "known=noise"

FAULT=load FAULT_FROM=1000
run 1 diff "$scene" --peer "$faulty"
says "entry .*BgRectCopy"
holds [ "$(field number)" -ge 1000 ]
holds [ "$(field number)" -lt 1010 ]
FAULT=stray
run 1 diff "$scene" --peer "$faulty"
says "stage=address address=0x700000"

# verify groups its failures.
FAULT=fetch FAULT_FROM=0
run 1 verify "$fixtures/s2dex/obj-rect" --peer "$faulty"
says '^fetch: [1-9]'
says '^ *[1-9][0-9]*  1cyc rect [A-Z]*[0-9].*example='
run 0 verify "$fixtures/s2dex/obj-rect" --peer "$faulty" --tolerance 255

[ $failures = 0 ]

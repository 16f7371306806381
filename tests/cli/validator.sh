#!/bin/sh
# Each of the validator's rules, with a case that breaks it and a near one that does not. The S2DEX
# manual's rules are in inputs.c.
# shellcheck source=tests/cli/support.sh
. "$(dirname "$0")/support.sh"

# finds SEVERITY RULE ARGUMENT...: that finding, and none under another rule.
finds() {
    finding="^$1: .*rule=$2 "
    rule=$2
    shift 2
    run 1 list --warnings --severity note "$@"
    says "$finding"
    ! grep rule= out | grep -qv "rule=$rule " || fail "more than $rule"
}

# --- RDP commands ---

# A textured rectangle with nothing wrong. NAME=WORDS replaces a part.
sound_frame() {
    image=3F10003F00100000 depth=3E00000000200000 scissor=2D00000000100100
    source=3D10000F00180000 loader=3510080007000000 load=340000000703C03C
    tile=3510080000000000 size=320000000003C03C modes=2F000CF000000000
    combine=3CFFFFFFFFFCF279 extra='' draw=2404004000000000,0000000004000400 after=''
    for part; do
        eval "${part%%=*}=\${part#*=}"
    done
    printf '%s\n' "$image" "$depth" "$scissor" "$source" "$loader" "$load" "$tile" "$size" \
        "$modes" "$combine" "$extra" "$draw" "$after" >log
}

raises() {
    kind="$1 $2"
    shift 2
    sound_frame "$@"
    # shellcheck disable=SC2086 # two words
    finds $kind log
}

passes() {
    sound_frame "$@"
    run 0 list --warnings --severity note log
}

zeros=0000000000000000
filling='modes=2F30000000000000 extra=3700000000010001 draw=3604004000000000'
copying='modes=2F20000000000000 draw=2403C03C00000000,0000000010000400'
triangle=0800004000400000,$zeros,$zeros,$zeros
palette=3500010006000000,F00000000603C000
indexed="tile=3540080000000000 modes=2F008CF000000000"
two_cycles=modes=2F100CF000000000

# shellcheck disable=SC2086 # several parts in one variable
{
    passes
    passes $filling
    passes $copying
    passes $indexed extra=$palette

    for missing in image scissor modes combine source loader; do
        sound_frame $missing=
        run 1 list --warnings log
        says '^error: .*rule=never-set '
    done
    raises error never-set depth= modes=2F000CF000000034 extra=2E00000000000001
    passes depth=
    raises warning never-set tile=
    raises warning never-set size=
    raises warning never-set $two_cycles
    passes size= tile=3510080000010040
    raises warning never-set $filling extra=
    raises warning never-set combine=3CFFFFFFFFFDF6FB # the primitive colour
    passes combine=3CFFFFFFFFFDF6FB extra=3A000000FFFFFFFF
    raises warning never-loaded load=
    raises warning never-loaded $indexed

    raises error hang-fill $filling modes=2F30000000000040
    raises error hang-fill $filling modes=2F30000000000010
    raises error hang-fill $filling modes=2F30000000000020
    passes $filling modes=2F30000000000024
    sound_frame $filling image=3F00003F00100000
    run 1 list --warnings log
    says 'rule=hang-fill '
    sound_frame $copying image=3F18003F00100000
    run 1 list --warnings log
    says 'rule=hang-copy '
    raises error hang-load source=3D80000F00180000
    raises error hang-load source=3D10001F00180002 load=340000000707C00C
    raises warning load-alignment source=3D10000F00180002
    passes source=3D10001F00180008 load=340000000707C00C
    raises error hang-load extra=3500010006000000,F00000000603C004
    raises error hang-load extra=3500010006000000,F00400000603C000

    raises error image-alignment image=3F10003F00100002
    raises warning image-alignment image=3F10003F00100008
    raises error image-alignment depth=3E00000000200004 modes=2F000CF000000034 extra=2E00000000000001
    passes depth=3E00000000200004
    raises note image-format image=3F70003F00100000
    passes image=3F88003F00100000
    raises warning image-format image=3F80003F00100000
    raises warning image-range image=3F10003F007FFC00
    passes image=3F10003F007FF800
    raises warning scissor-width image=3F10000700100000
    passes image=3F10000F00100000
    raises note scissor-empty scissor=2D00000000000000
    raises warning scissor-left $copying scissor=2D01000000100100
    raises warning scissor-left $filling scissor=2D00400000100100
    passes $filling scissor=2D01000000100100

    raises warning cycle-type $filling draw=$triangle
    raises warning cycle-type $filling draw=2404004000000000,0000000004000400
    raises warning cycle-type $copying draw=2503C03C00000000,0000000010000400
    raises warning copy-scale $copying draw=2403C03C00000000,0000000008000400
    raises warning copy-depth $copying modes=2F20000000000010
    raises warning copy-format $copying image=3F88003F00100000
    raises warning perspective modes=2F080CF000000000
    raises note lod modes=2F010CF000000000
    raises warning no-texture draw=$triangle
    passes draw=$triangle modes=2F000CF080000000 extra=39000000FF0000FF # the blend colour alone
    raises warning no-shade combine=3CFFFFFFFFFE793C
    raises warning no-depth modes=2F000CF000000030
    says 'set_by  *SetOtherModes command=8'
    passes modes=2F000CF000000034 extra=2E00000000000001
    raises warning combined-input combine=3CFFFFFFFFFC7239
    passes combine=3CFFFFFFFFFCF078 # in an alpha that nothing reads
    raises warning combined-input combine=3CFFFFFFFFFCF078 modes=2F000CF000001000
    passes $two_cycles combine=3CFFFFFFFFFCF238
    raises warning texel1-input combine=3CFFFFFFFFFD72B9
    raises warning texel1-input $two_cycles combine=3CFFFFFFFFFCF2B9
    raises note unequal-cycles combine=3CFFFFFFFFFDF679
    raises warning memory-input modes=2F000CF000504000
    passes modes=2F000CF000504040

    raises warning tlut-mode tile=3540080000000000
    raises warning tlut-mode modes=2F008CF000000000 extra=$palette
    raises warning tlut-overwritten $indexed extra=$palette,3510090007000000,$load
    raises warning tlut-address extra=3500008006000000,F00000000603C000
    raises warning tile-format tile=3590080000000000
    raises note tile-format $indexed tile=3548080000100000 extra=$palette
    raises warning tile-address tile=3518090000000000
    raises warning yuv-mode tile=3530080000000000
    raises warning yuv-mode modes=2F0000F000000000
    passes tile=3530080000000000 modes=2F0000F000000000
    raises warning load-range source=3D10000F00900000
    raises warning load-size extra=3300000007800000
    passes extra=33000000077FF000
    raises warning load-size extra=3404000007000000
    raises warning load-format source=3D08000F00180000
    raises warning load-format extra=3D08000F00180000,$palette
    raises warning tmem-overflow load=340000000703C200
    passes load=340000000703C1FC

    raises warning pipe-sync after=2F30000000000000
    says 'set_by  *TextureRectangle command=10'
    passes after=2700000000000000,2F30000000000000
    passes after=$modes,3A00000000000001,3B00000000000001 # the same, carried along, and not in use
    raises warning tile-sync after=3510100000000000
    passes after=2800000000000000,3510100000000000
    passes after=3510100001000000
    raises warning load-sync after=$load
    passes after=2600000000000000,$load
    passes after=3510090007000000,$load
    raises warning undefined-command extra=0100000000000000
    passes extra=$zeros
}

# A mistake in the state is told once, and again when it is made again.
sound_frame modes=2F080CF000000000 after="$draw,$draw,2F080CF000000000,$draw"
run 1 list --warnings log
holds test "$(grep -c rule= out)" = 2
run 0 list --warnings --severity error log
run 1 list --warnings --json log
says '"severity":"warning".*"set_by":\[{"name":"SetOtherModes","command":8}\]'

# What hangs a console is still listed to the end.
sound_frame source=3D80000F00180000
run 0 list log
says TextureRectangle

# --- Display lists ---

# list WORD...: a dump with the list at 0x400. Its operands are the zeros before that.
list() { { head -c 1024 /dev/zero && words "$@" 0xDF000000 0; } >dump; }
f3dex2='dump --byte-order little --list 0x400 --microcode F3DEX2-2.08'
viewport='0xDC080008 0' projection='0xDA380007 0' model_view='0xDA380003 0'
view="$viewport $projection $model_view"
three='0x01003006 0' push='0xDA380002 0' pop='0xD8380002 64' lit='0xD9FFFFFF 0x20000'

# shellcheck disable=SC2086
list_raises() {
    kind="$1 $2"
    shift 2
    list "$@"
    finds $kind --keep-going $f3dex2
}

# shellcheck disable=SC2086
list_passes() {
    list "$@"
    run 0 list --warnings --severity note $f3dex2
}

# shellcheck disable=SC2086,SC2046
{
    list_passes $view $three 0x05000204 0
    list_raises error vertex-unloaded $view $three 0x05000206 0
    says 'vertex 3 .* address=0x000420'
    list_raises error vertex-range $view 0x01003042 0
    list_passes $view 0x01003040 0
    list_raises error vertex-range $view $three 0x03000004 0
    list_raises warning no-matrix $viewport $model_view $three
    list_raises warning no-matrix $viewport $projection $three
    list_raises warning no-matrix 0xDA380001 0
    list_raises warning no-viewport $projection $model_view $three
    list_raises warning lights $view $lit 0xDB020000 24 0xDC08060A 0 $three
    list_passes $view $lit 0xDB020000 24 0xDC08060A 0 0xDC08090A 0 $three
    list_raises error lights 0xDB020000 192
    list_passes $view $push $pop
    list_raises warning matrix-stack $view $push $pop $pop
    list_raises warning matrix-stack 0xDA380006 0
    list_passes $(yes "$push" | head -n 16)
    list_raises warning matrix-stack $(yes "$push" | head -n 17)
    list_raises warning segment 0xDA380003 0x03000000
    list_passes 0xDB06000C 0 0xDA380003 0x03000000
    list_raises error segment 0xDB060040 0
    list_raises note segment 0xDB060000 8
    list_raises warning alignment 0xDA380003 4
    calls() { for i in $(seq "$1"); do echo 0xDE000000 $((0x400 + 16 * i)) 0xDF000000 0; done; }
    list_passes $(calls 18)
    list_raises warning call-depth $(calls 19)
    target='0xFF10003F 0x100000 0xED000000 0x100100 0xEF300000 0 0xF7000000 0'
    list_passes $target 0xF6040040 0 0xE9000000 0
    list_raises warning after-full-sync $target 0xE9000000 0 0xF6040040 0
}

exit $((failures > 0))

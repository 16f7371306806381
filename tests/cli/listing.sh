#!/bin/sh
# Text logs and raw dumps as inputs, and what list and explain say of 3D tasks.
# shellcheck source=tests/cli/support.sh
. "$(dirname "$0")/support.sh"

# --- A listing is a capture ---

for capture in "$sprite.task.gz" "$depth.rdp.gz" "$scanout.rdp.gz"; do
    run 0 list --words "$capture"
    mv out listing
    run 0 render "$capture" --dump-rdram wanted --dump-hidden wanted-hidden
    run 0 render listing --dump-rdram got --dump-hidden got-hidden
    holds test ! -s err
    holds cmp wanted got
    holds cmp wanted-hidden got-hidden
done
run 0 render listing --vi -o field.png
run 0 render "$scanout.rdp.gz" --vi -o wanted.png
holds cmp field.png wanted.png

{ header && fill 1 && words 4 && fill 3 && words 4 6; } >two-frames
run 0 list --words two-frames
mv out listing
run 0 list listing --frame 1
says 'color=0x00030003'
sed 's/lrx=3/lrx=1/' listing >edited
run 0 render edited -o edited.png
holds grep -q 'line 6: the fields do not match' err
run 0 list two-frames
mv out wordless
refused 'line 2: the SetColorImage has no words' render wordless

# --- Hex, as people have it ---

{ header && fill 0x7C1 && words 6; } >green
same_as_green() {
    # shellcheck disable=SC2059
    printf "$1" >log
    run 0 diff green log
}
same_as_green '3F10000300001000\n2D00000000010008\n2F30000000000000\n3700000007C107C1\n3600C00400000000'
cp log plain
same_as_green '\357\273\277# red?\r\n3f100003 00001000\r\n2d000000,00010008 # all\r\n\r\n2f300000\t0\r\n37000000\r\n07c107c1\r\n3600c004;00000000 ; done\r\n'
same_as_green '/* a\ncomment */ {0x3F100003, 0x1000},\r0x2D00000000010008ULL, // b\r0x2F30000000000000\r0\r[0x80001000] 3700000007c107c1  SET_FILL_COLOR\r80001008: 3600C004 00000000\r'
iconv -f ASCII -t UTF-16 plain >wide && run 0 diff green wide
gzip <plain | run 0 diff green -

bad_line() {
    { head -n 2 plain && echo "$2"; } >log
    refused "line 3: .*$1" list log
}
bad_line "'2F3000000000000G' is not a hex" 2F3000000000000G
bad_line "has 15" 2F3000000000000
bad_line 'odd number' '2F300000 00000000 27000000'
bad_line 'only 2 of its 4 words' 2404004000000000
bad_line 'whole 32-bit' 'memory address=0x1001 bytes=00000000'
bad_line 'past the end' 'memory address=0x7FFFFC bytes=00000000 00000000'
bad_line 'flush-memory' 'memory address=0 bytes=00000000'
bad_line 'needs value=' 'vi register=1'
echo '# nothing' >log
refused 'no RDP command' list log
{ echo 'memory address=0x20 bytes=0102 0304' && cat plain; } >log
run 0 render log --dump-rdram got
holds test "$(od -An -tx1 -j32 -N4 got)" = ' 04 03 02 01'

# --- Raw dumps ---

# At 0x40 an OSTask, at 0x100 RDP commands and at 0x400 a list, whose data is from 0x200 on.
pad_to() { head -c $(($1 - $(wc -c <dump))) /dev/zero >padding && cat padding >>dump; }
: >dump
pad_to 0x40
words 1 0 0 0 0x80003000 0 0 0 0x80004000 1024 0 0 0x80000400 0 0 0 >>dump
pad_to 0x100
words 0x3F100003 0x1000 0x2D000000 0x10008 0x2F300000 0 0x37000000 0x7C107C1 0x3600C004 0 >>dump
pad_to 0x200
{
    words 0x10000 0 1 0 0 0x10000 0 1 0 0 0 0 0 0 0 0 # the identity
    words 0x200020 0x1FF0000 0x200020 0x1FF0000      # 0x240: a viewport
    words 0xFF800000 0xFF800000 0x00007F00 0         # 0x250: a light
    words 0xFFFFFFFF 0 0x200040 0x0102FDFF 0x1FFFF 0 0 0xFFFFFFFF 0xFFFF0001 0 0 0xFFFFFFFF
} >>dump
pad_to 0x400
cp dump data
target='0xFF10000F 0x8000 0xED000000 0x40040 0xFCFFFFFF 0xFFFE793C 0xEF000CF0 0'
# shellcheck disable=SC2086
words $target 0xDC080008 0x240 0xDA380007 0x200 0xDA380003 0x200 0xD9000000 0x200004 \
    0x01003006 0x260 0x05000204 0 0xDC08060A 0x250 0xDB020000 24 0xDB080000 0x0500FC00 \
    0xD7000002 0x8000FFFF 0xD9FFFFFF 0x20000 0x01001008 0x260 0x02140002 0x00200040 \
    0xDF000000 0 >>dump

run 0 render green -o green.png
run 0 diff dump green.png --byte-order little --rdp 0x80000100:0x80000128
refused 'not a range' list dump --byte-order little --rdp 0x100:0x9000
refused 'one of --task' list dump --byte-order little
refused 'no graphics OSTask' list dump --byte-order big --task 0x40
refused 'microcode must be' list dump --byte-order little --task 0x40 --microcode F3D

task='dump --byte-order little --task 0x80000040 --microcode f3dex2-2.08'
# shellcheck disable=SC2086
run 0 list $task
says 'microcode name=F3DEX2-2.08'
says 'Vp  *scale=(8,8) center=(8,8)'
says '000428 Matrix stack=PROJECTION action=LOAD operand=0x000200'
says 'Mtx  *x=(1,0,0,0) y=(0,1,0,0) z=(0,0,1,0) translation=(0,0,0,1)'
says 'GeometryMode clear=ALL set=SHADE|SHADING_SMOOTH'
says 'Vtx  *vertex=0 position=(-1,-1,0) st=(1,2) color=(1,2,253,255)'
says 'Vtx  *vertex=3 position=(-1,-1,0) st=(1,2) normal=(1,2,-3) alpha=255'
says 'Light  *color=(255,128,0) direction=(0,0,127)'
says 'NumLights count=1'
says 'FogFactor multiplier=1280 offset=-1024'
says 'Texture on tile=0 level=0 scale_s=0.5 '
says 'ModifyVertex vertex=1 st=(1,2)'
# shellcheck disable=SC2086
run 0 explain $task 3,12
says 'entry  *address=0x000448 1Triangle vertices=(0,1,2)'
# shellcheck disable=SC2086
run 0 list --json $task
says '"Vtx":\[{"vertex":0,"position":\[-1,-1,0\]'

# The older dialects have the same commands in other bits.
# shellcheck disable=SC2086
old_list() {
    name=$1
    shift
    { cat data && words $target 0x03800010 0x240 0x01030040 0x200 0x01060040 0x200 0xB7000000 0x2204 \
        0x03860010 0x250 0xBC000002 0x80000040 "$@" 0xBD000000 0 0xB8000000 0; } >dump
    run 0 list dump --byte-order little --list 0x400 --microcode "$name"
    says 'Viewport operand=0x000240'
    says 'Matrix stack=PROJECTION action=LOAD operand'
    says 'Matrix stack=MODELVIEW action=LOAD PUSH'
    says 'SetGeometryMode set=SHADE|SHADING_SMOOTH|CULL_BACK'
    says 'Light light=1 '
    says 'NumLights count=1'
    says 'Vertex first=2 count=3 '
    says 'PopMatrix count=1'
}
old_list Fast3D-2.0H 0x04220030 0x260 0xBF000000 0x01141E28 0xBC008C0C 0x00200040 0xBE000050 0xC8
says '1Triangle vertices=(2,3,4) flag=1'
says 'ModifyVertex vertex=3 st=(1,2)'
says 'CullDisplayList first=2 count=3'
old_list F3DEX-1.23 0x04040C2F 0x260 0xB1040608 0x080604 0xBE000004 8
says '2Triangles vertices=(2,3,4) second=(4,3,2)'
says 'CullDisplayList first=2 count=3'
old_list L3DEX-1.23 0x04040C2F 0x260 0xB5000000 0x040602
says 'Line3D vertices=(2,3) width=2.5'

# --- explain --peer ---

if [ -f "$build/.libs/faulty-peer.so" ]; then
    printf '%s\n' 3F10000300700000 2D00000000010008 2F000CF000000000 3CFFFFFFFFFDF6FB \
        3A00000000FF00FF 2401000800004000 0 >log
    export FAULT=combiner
    run 0 explain log 1,1 --peer "$build/.libs/faulty-peer.so"
    says 'ours  *value=0x07C1 hidden=3$'
    says 'peer  *value=0x47C1 hidden=3 differs$'
    FAULT=stray
    run 0 explain log 0,0 --peer "$build/.libs/faulty-peer.so" --no-hidden
    says 'reached by the peer alone'
    says 'peer  *value=0x6162 differs$'
fi

exit $((failures > 0))

#!/bin/sh
# Captures as emulators write them: with their own pixels, and with the game's microcode.
# shellcheck source=tests/cli/support.sh
. "$(dirname "$0")/support.sh"

# flush COLOR: the emulator's memory, with this in all of the image.
flush() {
    pair=$(($1 * 0x10001))
    words 1 0x1000 16 $pair $pair $pair $pair 7
    words 8 0x800 8 0x03030303 0x03030303 9
}

# frame DRAWN RECORDED, as paraLLEl-RDP in ares writes one.
frame() {
    words 7 9 && fill "$1" && words 5 && flush "$2"
    words 3 0 0x302 3 1 0x1000 3 2 4 3 6 525 3 9 0x6C02EC 3 10 0x2501FF 3 12 4 3 13 8
    words 3 14 0 3 15 0 4
}

red=0xF801
blue=0x003F
{ header && fill $red && words 4 6; } >red.rdp
{ header && fill $blue && words 4 6; } >blue.rdp
run 0 render red.rdp -o red.png
run 0 render blue.rdp -o blue.png
mkdir dumps
{ header && frame $blue $blue && frame $red $red && words 6; } >dumps/right.rdp
{ header && frame $blue $blue && frame $red $blue && flush $blue && words 4 6; } >dumps/wrong.rdp
cp red.rdp dumps/plain.rdp

# The colour image is what was drawn, also in the fields after it.
run 0 render dumps/wrong.rdp -o 'wrong%d.png'
holds cmp wrong1.png red.png
holds cmp wrong2.png red.png
run 1 diff dumps/wrong.rdp blue.png
says 'in_a *color=(31,0,0)'
says 'in_b *color=(0,0,31)'
run 1 diff dumps/wrong.rdp blue.png --frame 1
run 0 diff dumps/right.rdp red.png
holds [ "$(grep -c supplied out)" = 0 ]

# The television's picture has the flush, and a comparison says so.
run 0 render dumps/wrong.rdp --vi -o wrong-vi.png
run 0 render dumps/right.rdp --vi --frame 0 -o blue-vi.png
holds cmp wrong-vi.png blue-vi.png
run 0 diff dumps/wrong.rdp blue-vi.png --vi
says 'supplied *a=[1-9]'
run 0 diff dumps/wrong.rdp --vi --json
says '"supplied":{"a":[1-9]'

# So it does when a flush between two lists replaces what the first drew.
{ header && fill $red && words 5 && flush $blue && rdp 0x37000000 0x003F003F &&
    rdp 0x3600C000 0 && words 4 6; } >two-lists.rdp
run 0 diff two-lists.rdp blue.png
says 'supplied *a=4 b=0 of=8'
mkdir case
cp dumps/wrong.rdp case
{ header && words 6; } >case/wrong.want
run 0 verify case
says 'passed=1 .*supplied=1'

# The recorded pixels are something to compare with.
run 0 diff dumps/right.rdp --recorded
run 1 diff dumps/wrong.rdp --recorded
says 'a=recorded .*frame=1'
run 0 diff dumps/wrong.rdp --recorded --frame 0
run 0 diff dumps/wrong.rdp --recorded --tolerance 31
refused "records no pixels" diff red.rdp --recorded
run 1 verify dumps --recorded
says 'passed=1 failed=1 skipped=1'

if [ -f "$faulty" ]; then
    export FAULT=fill
    run 1 diff dumps/right.rdp --peer "$faulty" --frame 1
    says 'command *frame=1'
    run 1 diff dumps/right.rdp --peer "$faulty" --recorded
    run 0 bench dumps/right.rdp --peer "$faulty" --time 0
    says "bytes differ"
    unset FAULT
fi

# task COLOR SYNC: a list that sets a fill colour, with a microcode that is named as S2DEX but sends
# these two commands.
task() {
    header
    words 1 0x2000 24 0xF7000000 0x11111111 0xE7000000 0 0xDF000000 0
    words 1 0x3000 16 0xF7000000 "$1" 0xE7000000 "$2"
    # li t0, 0x3000; mtc0 t0, DPC_START; li t0, 0x3010; mtc0 t0, DPC_END; break
    program="0x34083000 0x40884000 0x34083010 0x40884800 0x0000000D 0"
    # shellcheck disable=SC2086
    words 1 0x4000 24 $program 1 0x5000 24 $program 7
    words 0x102 0x5000 && printf '%-32s' S2DEX2-2.08 | tr ' ' '\0'
    words 0x101 1 0 0x4000 0xD0 0x5000 0x1000 0x7000 0x800 0 0 0x8000 0x9000 0x2000 0 0 0
    words 4 6
}

task 0x11111111 0x1234 >stale.task
run 0 diff stale.task
says 'rsp *result=same tasks=1 commands=2'
task 0x11111112 0 >patched.task
run 1 diff patched.task
says 'hle .*number=0 SetFillColor.*0x11111111'
says 'microcode .*SetFillColor.*0x11111112'
says 'rsp_entry *address=0x002000'
run 0 render patched.task
says 'rsp: hle'
run 0 render patched.task --rsp interpret
says 'rsp: interpreter'
run 0 lower patched.task --rsp interpret -o patched.rdp
run 0 list patched.rdp
says 0x11111112

[ $failures = 0 ]

# shellcheck shell=sh disable=SC2034
# What the scripts that run the command share. They start in the build folder, and go on in an
# empty one.
set -u
fixtures=$(cd "$(dirname "$0")/../../fixtures" && pwd)
build=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work" || exit 1

sprite=$fixtures/s2dex/obj-rect/g1-000
other=$fixtures/s2dex/obj-rect/g2-003
depth=$fixtures/rdp/depth/000-compare-opaque-aliased
scene=$fixtures/scenes/2d-copy-scroll-rgba16.task.gz
blended=$fixtures/scenes/2d-sprites-xlu.task.gz
scanout=$fixtures/vi/000-plain-bits16-aa-always
good=$build/.libs/reference-peer.so
faulty=$build/.libs/faulty-peer.so
failures=0

# A sanitizer's own status, 1, would pass for a difference.
export ASAN_OPTIONS="${ASAN_OPTIONS-}:exitcode=99" UBSAN_OPTIONS="${UBSAN_OPTIONS-}:exitcode=99"

fail() {
    echo "FAIL: $last: $*"
    head -n 20 out err
    failures=$((failures + 1))
}

# run STATUS ARGUMENT...
run() {
    want=$1
    shift
    last=$*
    ${RUNNER-} "$build/halftexel" "$@" >out 2>err
    got=$?
    [ "$got" = "$want" ] || fail "exit $got, not $want"
}

says() { grep -q -e "$1" out || fail "no '$1' in the output"; }
holds() { "$@" || fail "not so: $*"; }

# refused CAUSE ARGUMENT...
refused() {
    cause=$1
    shift
    run 2 "$@"
    if [ "$(wc -l <err)" != 1 ] || ! grep -q -e "$cause" err; then
        fail "not one line with '$cause'"
    fi
}

# The value of the first NAME=VALUE in the output.
field() { sed -n "s/.* $1=\([^ ]*\).*/\1/p" out | head -n 1; }

# words NUMBER...: as a capture holds them.
words() {
    for word; do
        for shift in 0 8 16 24; do
            byte=$((word >> shift & 255))
            # shellcheck disable=SC2059
            printf "\\$((byte >> 6))$((byte >> 3 & 7))$((byte & 7))"
        done
    done
}

header() { printf RDPDUMP2 && words 8388608 4194304; }
rdp() { words 2 $(($1 >> 24 & 63)) $# "$@"; }

# fill COLOR: all of a 4x2 image at 0x1000.
fill() {
    rdp 0x3F100003 0x1000
    rdp 0x2D000000 0x10008
    rdp 0x2F300000 0
    rdp 0x37000000 $(($1 * 0x10001))
    rdp 0x3600C004 0
}

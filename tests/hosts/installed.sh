#!/bin/sh
# Checks an installation from outside the tree: tests/hosts/installed.sh PREFIX
set -eu
tree=$(cd "$(dirname "$0")/../.." && pwd)
prefix=$1
library=$prefix/lib/libhalftexel
export PKG_CONFIG_PATH="$prefix/lib/pkgconfig" LD_LIBRARY_PATH="$prefix/lib"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

fail() {
    echo "FAIL: $1"
    exit 1
}

readelf -d "$library.so" >dynamic
grep -q 'SONAME.*\[libhalftexel\.so\.[0-9]*\]' dynamic || fail 'no soname'
! grep NEEDED dynamic | grep -vE 'libc\.so|libpthread\.so' || fail 'it needs more than libc'
strip -o stripped "$library.so"
[ "$(wc -c <stripped)" -lt 2000000 ] || fail 'the stripped library is over 2 MB'

nm -D --defined-only "$library.so" | awk '{ print $3 }' | sort >exported
cat "$prefix"/include/halftexel/*.h >headers
[ -s exported ] || fail 'nothing is exported'
while read -r symbol; do
    grep -q "[ *]$symbol(" headers || fail "$symbol is exported, but is in no header"
    grep -qrw "$symbol" "$prefix/share/man/man3" || fail "$symbol is in no manual page"
done <exported
! nm -g --defined-only "$library.a" | grep -E ' [A-Z] ' | grep -v ' htx_' || fail 'a symbol lacks htx_'
! objdump -t "$library.a" | grep -E ' O \.(t?bss|t?data)' | grep -v '\.rel\.ro' ||
    fail 'the library has global state'
! nm -D -u "$library.so" | grep -wE 'abort|exit|getenv|f?printf|f?puts|fwrite|__assert_fail' ||
    fail 'the library prints, exits or reads the environment'
for page in man1/halftexel.1 man3/halftexel.3 man5/halftexel-capture.5; do
    [ -s "$prefix/share/man/$page" ] || fail "no $page"
done

# Each header stands alone in both languages, and C++ finds the functions under their C names.
flags="-Wall -Wextra -Wpedantic -Werror $(pkg-config --cflags halftexel)"
libraries=$(pkg-config --libs halftexel)
# shellcheck disable=SC2086 # one word for each flag
{
    for header in "$prefix"/include/halftexel/*.h; do
        echo "#include <halftexel/${header##*/}>" | tee -a all.cc >one.c
        cc -std=c11 $flags -fsyntax-only one.c
        c++ -std=c++11 $flags -fsyntax-only -x c++ one.c
    done
    sed 's/.*/auto *address_of_& = \&&;/' exported >>all.cc
    echo 'int main() {}' >>all.cc
    c++ -std=c++11 $flags all.cc $libraries -o from-c++

    # These pages' first C examples, on the shared and the static library.
    grep -ls '^```c$' "$tree/README.md" "$tree/docs/embedding.md" | while read -r page; do
        awk '/^```c$/ { inside = 1; next } inside && /^```/ { exit } inside' "$page" >example.c
        cc $flags example.c $libraries -o example
        ./example >/dev/null
        # shellcheck disable=SC2046
        cc $flags -static example.c $(pkg-config --static --libs halftexel) -o example
        ./example >/dev/null
    done
}

"$prefix/bin/halftexel" render "$tree/fixtures/scenes/2d-sprites-rotate.task.gz" -o frame.png
[ "$(wc -c <frame.png)" -gt 10000 ] || fail 'the command drew no picture'
echo "PASS: the installation in $prefix"

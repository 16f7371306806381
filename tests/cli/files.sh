#!/bin/sh
# Bad input, and output that must not be lost or half written.
# shellcheck source=tests/cli/support.sh
. "$(dirname "$0")/support.sh"

gzip -dc "$scene" >plain
run 0 render plain -o 'frame%d.png'
run 0 render "$sprite.task.gz" -o a.png
cp a.png kept.png

# Input that is damaged
head -c $(($(wc -c <plain) - 10)) plain >most
head -c 100000 plain >"cut"
head -c 9000 "$scene" >cut.gz
: >empty
refused "cut off" render cut -o kept.png
refused "gzip data is cut off" lower cut.gz -o kept.png
refused "cut off" lower cut -o kept.png
run 2 render empty
refused "No such file" render "$(printf 'two\nlines')"
refused "directory" render .
run 0 render most --keep-going -o partial.png
holds grep -q "warning.*cut off" err

# A killed emulator leaves part of a frame, and perhaps of a record.
{ header && fill 0x1235 && words 4; } >whole-frame
{ cat whole-frame && words 6; } >finished
{ cat whole-frame && fill 0x4321 && words 2 0x37; } >killed
run 0 render finished --dump-rdram finished.bin
gzip -c killed >killed.gz
head -c $(($(wc -c <killed.gz) - 9)) killed.gz >killed-early.gz
for file in whole-frame killed killed.gz killed-early.gz; do
    run 0 render $file --dump-rdram killed.bin
    holds grep -q "warning.*cut off.*1 whole frame" err
    holds cmp finished.bin killed.bin
done
{ cat whole-frame && words 77 6; } >damaged
refused "unknown kind" render damaged

# Captures joined with cat
gzip -c finished >finished.gz
for first in finished finished.gz; do
    for second in finished finished.gz; do
        cat $first $second >joined
        refused "two files joined" render joined
    done
done
{ head -c 40 finished | gzip && tail -c +41 finished | gzip && words 0; } >members.gz
run 0 render members.gz

# A pipe may be read more than once.
mkfifo pipe
cat "$sprite.task.gz" >pipe &
run 0 diff pipe
kill $! 2>/dev/null # in case nothing read it
run 0 diff - a.png <"$sprite.task.gz"

# No output takes the place of an input, or of another output.
cp plain in.task
ln in.task hard
ln -s in.task soft
for name in in.task ./in.task hard soft; do
    refused "is the input" render in.task -o $name
    refused "is the input" render $name --dump-rdram in.task
done
refused "is the input" render in.task --dump-hidden in.task
refused "is the input" lower in.task -o in.task
# shellcheck disable=SC2094
refused "is the input" render - -o in.task <in.task
holds cmp plain in.task
cp plain 3.task
refused "is the input" render 3.task -o %d.task
holds [ ! -e 0.task ]
refused "is the input" diff "$sprite.task.gz" kept.png -o kept.png
refused "also the output" render plain -o new.png --dump-rdram ./new.png

# Outputs appear together or not at all.
refused "cannot write" render plain -o kept.png --dump-rdram missing/a.bin
[ -c /dev/full ] && refused "No space" render plain -o kept.png --dump-hidden /dev/full
last="a file past its size limit"
(ulimit -f 8 && ${RUNNER-} "$build/halftexel" lower plain -o kept.png 2>err)
holds [ $? = 2 ]
holds cmp a.png kept.png
holds [ -z "$(find . -name '.halftexel*')" ]

# Names
run 0 render plain -o 'my%20dump.png'
holds cmp 'my%20dump.png' frame7.png
run 0 render plain -o '100%%03d.png' --frame 2
holds cmp '100%002.png' frame2.png
holds [ ! -e '100%001.png' ]
ln -s kept.png link.png
run 0 render plain -o link.png
holds cmp kept.png frame7.png
mkdir folder
ln -s later.png folder/dangling.png
run 0 render plain -o folder/dangling.png
holds [ -L folder/dangling.png ]
holds cmp folder/later.png frame7.png
ln -s loop.png loop.png
refused "cannot write" render plain -o loop.png

for arguments in "list plain" "render plain --dump-rdram -"; do
    last="$arguments, into a closed pipe"
    # shellcheck disable=SC2086
    ${RUNNER-} "$build/halftexel" $arguments 2>err | head -c 1 >out
    holds [ ! -s err ]
done

[ $failures = 0 ]

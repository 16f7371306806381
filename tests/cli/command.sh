#!/bin/sh
# Runs the command as its users do.
# shellcheck source=tests/cli/support.sh
. "$(dirname "$0")/support.sh"

run 0 backends
holds [ "$(head -n 1 out)" = ref ]
run 0 --help
for command in $(sed -n 's/^  \([a-z]*\) .*/\1/p' out); do
    run 0 "$command" --help
    says "^usage: halftexel $command"
done
refused "unknown command" draw
refused "unknown option --colour" render --colour
refused "needs FILE" render
refused "from 1 to 64" render --threads 0 "$scene"
refused "auto, ref" render --backend mmx "$scene"

# render and lower
run 0 render "$scene" -o last.png
run 0 render "$scene" -o 'frame%02d.png' --backend ref --threads 2
holds cmp last.png frame07.png
run 0 render "$scene" --scale 3 -o large.png --dump-rdram large.bin
run 0 render "$scene" --dump-rdram plain.bin
holds cmp large.bin plain.bin
holds [ "$(od -An -tx1 -j16 -N8 large.png)" = ' 00 00 03 c0 00 00 02 d0' ] # 960 by 720
refused "from 1 to 4" render --scale 5 "$scene"
run 1 diff frame00.png frame07.png
run 0 diff "$scene" frame03.png --frame 3
refused "no frame 8; the last is 7" diff "$scene" last.png --frame 8
run 0 render "$sprite.task.gz" --dump-rdram a.bin --dump-hidden a.hidden -o a.png
holds [ "$(wc -c <a.bin)" = 8388608 ]
holds [ "$(wc -c <a.hidden)" = 4194304 ]
run 0 lower "$sprite.task.gz" -o lowered.rdp.GZ
holds gzip -t lowered.rdp.GZ
run 0 render - --dump-rdram b.bin <lowered.rdp.GZ
holds cmp a.bin b.bin
run 0 list lowered.rdp.GZ
holds [ "$(grep -c task out)" = 0 ]
for frame in 0 3; do
    run 0 lower "$scene" --frame $frame -o one.rdp
    run 0 render one.rdp -o 'one%d.png' --dump-rdram one.bin
    holds cmp one0.png frame0$frame.png
    holds [ ! -e one1.png ]
    run 0 render "$scene" --frame $frame --dump-rdram all.bin
    holds cmp one.bin all.bin
done
refused "no frame 8" lower "$scene" --frame 8 -o one.rdp
run 0 render "$scanout.rdp.gz" --vi -o vi.png
run 0 render "$scanout.rdp.gz" -o shown.png
refused "shown.png is [0-9]*x[0-9]*, and vi.png is 640x240" diff shown.png vi.png
run 0 diff vi.png "$scanout.rdp.gz" --vi

# A raw dump. The last frame covers its image, so drawing it again gives the same.
run 0 list "$scene" --frame 7
list=$(field address)
generation=$(field generation)
run 0 render "$scene" --dump-rdram little.bin
run 0 render little.bin --list "$list" --generation "$generation" --byte-order little -o raw.png
holds cmp raw.png last.png
refused "needs --byte-order" render little.bin
refused "one of --task" render little.bin --list 0
refused "this is a capture" render "$scene" --list 0 --generation 2 --byte-order big

gzip -dc "$scene" >plain
head -c 100000 plain >"cut"

# diff, explain and list
run 0 diff "$sprite.task.gz"
run 0 diff "$sprite.task.gz" "$sprite.rdp.gz"
run 0 diff "$sprite.rdp.gz" "$sprite.want.gz"
run 0 diff "$sprite.want.gz" a.png
run 1 diff "$sprite.rdp.gz" "$other.want.gz"
run 1 diff "$sprite.rdp.gz" "$other.rdp.gz" --json -o sheet.png
says '"same":false.*"red":{"count":[1-9].*"coverage"'
holds [ -s sheet.png ]
run 0 diff "$sprite.rdp.gz" "$other.rdp.gz" --tolerance 31
refused "is 96x64, and last.png is 320x240" diff a.png last.png
cp a.png "$(printf 'say "\\\377\t".png')"
run 0 diff --json say*.png a.png
says '"a":"say \\"\\\\\\ufffd\\u0009\\".png"'
run 0 explain "$blended" 100,100 --frame 0
says "texel3 .*tmem=0x.*weight="
says "blender1 .*result="
says "entry .*ObjLoadTxRect"
run 0 explain "$sprite.task.gz" 900,900
says "No primitive"
refused "X,Y" explain "$scene" 5
run 0 list "$scene" --frame 0
says "uObjBg .*frameW=320"
says "#[0-9]* TextureRectangle .*dsdx=4"
run 0 list "$scene" --warnings
run 0 list "$scene" --image color --frame 3 -o listed.png
holds cmp listed.png frame03.png
for image in tile0 coverage depth; do
    run 0 list "$depth.rdp.gz" --image $image -o $image.png
done
run 1 diff depth.png coverage.png
refused "no command 99999" list "$scene" --image color --command 99999 -o none.png

# verify, fuzz and bench
mkdir cases
cp "$sprite".* "$depth".* "$scanout".* cases
cp "$scanout.rdp.gz" cases/shot.rdp.gz
cp vi.png cases/shot.vi.png
run 0 verify cases
says "passed=4 failed=0"
cp "$sprite.rdp.gz" cases/wrong.rdp.gz
cp "$other.want.gz" cases/wrong.want.gz
cp cut cases/cut.rdp
cp "$other.want.gz" cases/cut.want.gz
cp last.png cases/shot.vi.png
ln -s . cases/loop
run 1 verify cases --json
says '"passed":3,"failed":3'
says '"type":"group","stage":"scanout"'
run 1 verify cases --save-baseline known.txt
run 0 verify ./cases/ --baseline known.txt
says "failed=0 .*known=3 fixed=0"
{ printf '\357\273\277shot.rdp.gz\r\n# wrong.rdp.gz\r\n\r\ncut.rdp \r\n' &&
    basename "$depth.rdp.gz"; } >known.txt
run 1 verify cases --baseline known.txt
says "failed=1 .*known=2 fixed=1"
run 0 fuzz --cases 50
says "^50 cases"
run 0 bench "$scene" --json --keys --time 0 --replays 1 --backend ref --layout console
says '"frames":8,.*"ms_per_frame":[0-9].*"reference_share":1,.*"key":"copy rect'
says '"key":"tasks"'
run 0 bench "$scene" --json --no-draw --time 0 --frame 2
says '"frames":1,"timed":"commands",.*"reference_share":0,.*"rsp":"hle"'
run 0 bench "$scene" --no-draw --time 0 --backend ref --json
says '"reference_share":0,'
refused "auto|interpret" bench "$scene" --rsp guess

[ $failures = 0 ]

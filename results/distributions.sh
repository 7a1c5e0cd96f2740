#!/bin/sh
# Makes the tables and plots that distributions/ lacks. LOCKCOUNT names the program to use.
# Usage: distributions.sh CHECKPOINTS [GRID ...], where CHECKPOINTS is a folder outside the project.
# On two cores 6x6 takes under an hour in 16 GiB, and resumes. The others take a few minutes together.
set -eu
checkpoints=$(mkdir -p "$1" && cd "$1" && pwd)
shift
[ $# -gt 0 ] || set -- 3x3 4x4 5x5 6x6
cd "$(dirname "$0")"
mkdir -p distributions

for grid; do
    for by in knight-moves overlaps turns crossings stroke end start; do
        case $grid-$by in
        6x6-start | 6x6-end | 5x5-knight-moves | 5x5-overlaps) how="count --checkpoint" folder=$checkpoints/$grid-$by ;;
        *-start | *-end | 3x3-* | 4x4-knight-moves | 4x4-overlaps | 4x4-turns) how=count folder='' ;;
        *) how=estimate folder='' ;;
        esac
        for format in csv svg; do
            file=distributions/$grid-$by.$format
            [ ! -e "$file" ] || continue
            # shellcheck disable=SC2086
            ${LOCKCOUNT:-cargo run --quiet --release --} $how ${folder:+"$folder"} "$grid" --by "$by" --format $format >"$checkpoints/partial"
            mv "$checkpoints/partial" "$file"
        done
    done
done

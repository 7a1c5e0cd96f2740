#!/bin/sh
# Makes the tables that distributions/ lacks. Run remake.sh afterwards. LOCKCOUNT names the program to use.
# Usage: distributions.sh CHECKPOINTS [GRID ...], where CHECKPOINTS is a folder outside the project.
# On two cores 6x6 takes under an hour in 16 GiB, and resumes. The others take ten minutes together.
set -eu
checkpoints=$(mkdir -p "$1" && cd "$1" && pwd)
shift
[ $# -gt 0 ] || set -- 3x3 4x4 5x5 6x6
cd "$(dirname "$0")"
mkdir -p distributions

program() {
    ${LOCKCOUNT:-cargo run --quiet --release --} "$@"
}

for grid; do
    for by in knight-moves overlaps turns crossings stroke end start; do
        case $grid-$by in
        6x6-start | 6x6-end | 5x5-knight-moves | 5x5-overlaps) how="count --checkpoint" folder=$checkpoints/$grid-$by ;;
        *-start | *-end | 3x3-* | 4x4-* | 5x5-turns) how=count folder='' ;;
        *) how=estimate folder='' ;;
        esac
        for format in csv svg; do
            file=distributions/$grid-$by.$format
            # remake.sh draws the exact tables, so that none is counted twice.
            if [ -e "$file" ] || { [ $format = svg ] && [ "$how" != estimate ]; }; then continue; fi
            # shellcheck disable=SC2086
            program $how ${folder:+"$folder"} "$grid" --by "$by" --format $format >"$checkpoints/partial"
            mv "$checkpoints/partial" "$file"
        done
    done
done

# The mean stroke is that of the real lengths, which a table does not hold.
for grid in 3x3 4x4; do
    program count $grid --by stroke --format json | awk '$1 == "\"mean\":" { printf "%.9f\n", $2 }' >distributions/$grid-stroke.mean
done

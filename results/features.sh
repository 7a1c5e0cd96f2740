#!/bin/sh
# Makes the tables that features/ lacks, each with a double check, and the figure. LOCKCOUNT names the program to use.
# Run remake.sh afterwards. On two cores it takes a quarter of an hour in 12 GiB.
set -eu
cd "$(dirname "$0")"
partial=$(mktemp -d)
trap 'rm -r "$partial"' EXIT
mkdir -p features

program() {
    ${LOCKCOUNT:-cargo run --quiet --release --} "$@"
}

for grid in 5x5:12 6x6:12 8x8:9 9x9:9 10x10:9 7x7:12; do
    for feature in knight-moves overlaps turns; do
        file=features/${grid%:*}-$feature.csv
        [ ! -e "$file" ] || continue
        program count "${grid%:*}" --min-length 1 --max-length "${grid#*:}" --by "length,$feature" \
            --double-check --memory 12G --format csv >"$partial/table"
        mv "$partial/table" "$file"
    done
done

program table 3x3 4x4 5x5 6x6 7x7 --max-length 9 --by turns --format svg >"$partial/turns.svg"
mv "$partial/turns.svg" features/

#!/bin/sh
# Makes the tables in policies/. Build the program anew afterwards, and run remake.sh. LOCKCOUNT names the program to use.
# On two cores the small grids take under a minute. The large ones, if their file is missing, take half an hour in 16 GiB.
set -eu
cd "$(dirname "$0")"
partial=$(mktemp -d)
trap 'rm -r "$partial"' EXIT

program() {
    ${LOCKCOUNT:-cargo run --quiet --release --} "$@"
}

program table 3x3 4x4 5x5 --policies policies.csv --share --format csv >"$partial/small-grids.csv"
program table 3x3 4x4 5x5 --policies policies.csv --share --format markdown >"$partial/small-grids.md"

if [ ! -e policies/forbidden-steps.csv ]; then
    for grid in 6x6:36 7x7:12; do
        for feature in knight-moves overlaps; do
            program count "${grid%:*}" --min-length 0 --max-length "${grid#*:}" --where $feature=0 --double-check --format csv
        done
    done >"$partial/rows"
    awk 'NR == 1 || !/^grid,/' "$partial/rows" >"$partial/forbidden-steps.csv"
fi
mv "$partial"/*.* policies/

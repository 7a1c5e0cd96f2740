#!/bin/sh
# Remakes README.md and tables/ from the records in this folder. LOCKCOUNT names the program to use.
# Lists of grids are split into words on purpose.
# shellcheck disable=SC2013,SC2046,SC2086
set -eu
cd "$(dirname "$0")"

program() {
    ${LOCKCOUNT:-cargo run --quiet --release --} "$@" --quiet
}

# With no time to count in, every cell comes from a record.
table() {
    program table --results . --time-limit 0s "$@"
}

# The grids with these numbers of rows, at least as many columns, and up to 36 dots.
grids() {
    for rows; do
        seq "$rows" $((36 / rows)) | sed "s/^/${rows}x/"
    done
}

all=$(grids 1 2 3 4 5 6)
squares='1x1 2x2 3x3 4x4 5x5 6x6'
phones='3x3 4x4 5x5 6x6'
larger='3x13 4x10 5x8 6x7 7x7 8x8 9x9 10x10 11x11 12x12 13x13 14x14 15x15 16x16'

mkdir -p tables
exact=$(grep -l ,exact, distributions/*.csv | LC_ALL=C sort)
awk 'NR == 1 || FNR > 1' $exact >tables/distributions.csv
for file in $exact; do
    name=$(basename "$file" .csv)
    [ -e "${file%.csv}.svg" ] || program table "${name%%-*}" --by "${name#*-}" --recorded --time-limit 0s --format svg >"${file%.csv}.svg"
done
table $all --format csv >tables/totals.csv
table $all --by length --min-length 0 --format csv >tables/by-length.csv
table $all --format latex >tables/totals.tex
table $squares --format bfile >tables/b-squares.txt
table --rows 1..36 --cols 1..36 --max-dots 36 --min-length 1 --format bfile >tables/b-array.txt
table $squares --rule lineageos --format csv >tables/lineageos.csv
table $squares --rule lineageos --by length --min-length 0 --format csv >tables/lineageos-by-length.csv
table --rows 1..6 --cols 1..36 --max-dots 36 --format svg >tables/bits.svg
table $phones --by length --min-length 1 --format svg >tables/by-length.svg
table $larger --by length --min-length 0 --format csv | grep -v ,unknown, >tables/short-lengths.csv
# Two rows take no time to count, so they are not all kept as records.
program table --rows 2 --cols 1..100 --format bfile >tables/b-two-rows.txt

# A row for each record of a sweep: the configuration that it was obtained by, and the first that confirmed all
# of it with no modulus in common and another split.
configurations() {
    for record in $(grep -l '"engine": "sweep"' [0-9]*.json | LC_ALL=C sort -t x -k 1,1n -k 2,2n); do
        awk -F '"' '
            function describe(n) {
                moduli = word[n] == "exact" ? "" : " modulo " most[n] (least[n] "" == most[n] "" ? "" : " … " least[n])
                return word[n] moduli spare[n] "<br>inner dots" inner[n]
            }
            /]/ { list = "" }
            list == "moduli" {
                if (!(n in most)) most[n] = $2
                least[n] = $2
                if (n == 1) first[$2]; else if ($2 in first) unfit[n]
            }
            list == "inner_dots" { inner[n] = inner[n] " " ($0 + 1) }
            /\[$/ { list = $2 }
            $2 == "grid" { grid = $4 }
            $2 == "rule" { rule = $4 }
            $2 == "max_length" { if (!n) whole = $3; else if ($3 != whole) unfit[n + 1] }
            $2 == "engine" { n++; if ($4 != "sweep") unfit[n] }
            $2 == "word" { word[n] = $4 }
            $2 == "spare_modulus" && /true/ { spare[n] = ", one as a check" }
            END {
                for (nth = 2; nth <= n && (nth in unfit || inner[nth] == inner[1]); nth++);
                print "| " grid " | " rule " | " describe(1) " | " (nth <= n ? describe(nth) : "not yet") " |"
            }' "$record"
    done
}

# A row for each record of the doubling engine: its length and its head, and the longest length that
# another head gave too.
heads() {
    for grid in $larger; do
        awk -F '"' '
            $2 == "grid" { grid = $4 }
            $2 == "max_length" { to = $3; gsub(/[^0-9]/, "", to); if (!whole) whole = to }
            $2 == "head_length" {
                head = $3; gsub(/[^0-9]/, "", head)
                if (!first) first = head
                else if (head != first && to + 0 > confirmed + 0) { confirmed = to; other = head }
            }
            END { print "| " grid " | " whole " | " first " | " confirmed " | " other " |" }' "$grid-gcd.json"
    done
}

# The lengths that some of these grids have on record, side by side.
short_lengths() {
    table "$@" --by length --wide --no-title --format markdown | grep -E '^\| (length|[0-9]+ \|.* [0-9]+ \|)|^\|-' | sed 's/unknown//g'
}

# The first four policies, which only forbid or demand a kind of step, from the program's records.
step_policies() {
    head -n 5 policies.csv | program table "$@" --policies - --recorded --time-limit 0s
}

step_policies 6x6 7x7 --by length --format csv | grep -v ,unknown, >tables/step-policies.csv

# A row for each table that distributions.sh makes, with links to what is there.
distributions() {
    for by in start end knight-moves overlaps turns crossings stroke; do
        printf '| %s |' "$by"
        for grid in $phones; do
            file=distributions/$grid-$by
            if [ -e "$file.csv" ]; then
                printf ' [%s](%s.csv), [plot](%s.svg) |' "$(awk -F , 'NR == 2 { print $6 }' "$file.csv")" "$file" "$file"
            else
                printf ' not yet |'
            fi
        done
        echo
    done
}

# A row for each grid that features.sh counts, with its longest length.
features() {
    for grid in 5x5 6x6 7x7 8x8 9x9 10x10; do
        printf '| %s | %s |' "$grid" "$(tail -n 1 "features/$grid-turns.csv" | cut -d , -f 5)"
        for feature in knight-moves overlaps turns; do
            printf ' [table](features/%s-%s.csv) |' "$grid" "$feature"
        done
        echo
    done
}

cat >README.md <<TEXT
<!-- Made by remake.sh. Edit that, and not this. -->
# Results

Exact counts for every grid of up to 36 dots, and what is known beyond. We found no published value
for 5×6 or 6×6. Below are [distributions](#distributions), [features by length](#features-by-length), [policies](#policies), [files to download](#files), and
[how each count was confirmed](#how-they-were-confirmed).

$(table $(grids 3 4 5 6) --format markdown)

![Bits against dots](tables/bits.svg)

![Patterns by length](tables/by-length.svg)

## Distributions

Patterns under the rule gcd, lengths 4 and up, by first dot, last dot and [feature](../docs/features.md). An exact
table is from \`lockcount count GRID --by BY\`, and sums to its record. An estimate is from
\`lockcount estimate GRID --by BY\`, and has 95% intervals. \`distributions.sh\` runs them all.

| by | 3x3 | 4x4 | 5x5 | 6x6 |
|---|---|---|---|---|
$(distributions)

## Features by length

People choose short patterns. These tables count those of each length by a feature, under the rule gcd. Each is from
\`lockcount count GRID --min-length 1 --max-length N --by length,FEATURE --double-check\`, so a head of another length, or another engine,
has confirmed every cell. We found no published value for them. \`features.sh\` makes them, and the figure.

| grid | to length | knight moves | overlaps | turns |
|---|--:|---|---|---|
$(features)

![Patterns of 4 to 9 dots by their turns](features/turns.svg)

## Policies

The share of all patterns that each policy of [policies.csv](policies.csv) leaves, from
\`lockcount table 3x3 4x4 5x5 --policies policies.csv --share\`. [small-grids.csv](policies/small-grids.csv) has the counts.

$(sed 1,2d policies/small-grids.md)

On 6×6, and on 7×7 to length 12, the patterns with no knight move and those with no overlap were each counted twice, with
\`--double-check\`. [forbidden-steps.csv](policies/forbidden-steps.csv) has every length. The opposite policies are what is left of the
grid's record. \`policies.sh\` makes these files.

$(step_policies 6x6 --format markdown | grep '^|')

$(step_policies 7x7 --max-length 12 --format markdown | grep '^|' | sed '1s/7x7/7x7, lengths 4 to 12/')

## As LineageOS counts them

$(table $phones --rule lineageos --format markdown)

## Beyond 36 dots

Patterns of each length, under the rule gcd. An empty cell is not known.

$(short_lengths 7x7 8x8 9x9 10x10)

$(short_lengths 11x11 12x12 13x13 14x14 15x15 16x16)

$(short_lengths 3x13 4x10 5x8 6x7)

The totals of 7×7 to 10×10 are only estimated. [estimates.csv](estimates.csv) holds them, with 95% intervals, from
\`lockcount table 7x7 8x8 9x9 10x10 --estimate --format csv\`.

| grid | estimate, lengths 4 and up | low | high |
|---|--:|--:|--:|
$(awk -F , 'NR > 1 { print "| " $1 " | ≈" $9 " | " $10 " | " $11 " |" }' estimates.csv)

## Files

Each \`GRID-RULE.json\` is a [record](../docs/formats.md) of every length, with how it was obtained and what
confirmed it. \`lockcount verify results\` checks them all, and \`results/remake.sh\` remakes this page and
\`tables/\` from them. A record is made by a command such as this, for 6×6:

\`\`\`sh
lockcount count 6x6 --checkpoint ../six --double-check --results results
\`\`\`

| file in \`tables/\` | holds |
|---|---|
| [totals.csv](tables/totals.csv), [totals.tex](tables/totals.tex) | the total of each grid |
| [by-length.csv](tables/by-length.csv) | each grid at every length |
| [lineageos.csv](tables/lineageos.csv), [lineageos-by-length.csv](tables/lineageos-by-length.csv) | the square grids under the rule \`lineageos\` |
| [short-lengths.csv](tables/short-lengths.csv) | the exact short lengths of the grids beyond 36 dots |
| [step-policies.csv](tables/step-policies.csv) | the four policies on 6×6 and 7×7, at every length |
| [distributions.csv](tables/distributions.csv) | every exact distribution |
| [b-squares.txt](tables/b-squares.txt), [b-array.txt](tables/b-array.txt), [b-two-rows.txt](tables/b-two-rows.txt) | b-files for n×n, for n×k by antidiagonals, and for 2×n up to 100 |

## How they were confirmed

Each record of a sweep was counted again by a second configuration, with no modulus in common and another
[split](../docs/method.md#which-bits-are-which-dots) of the dots. A configuration is given by its [word](../docs/method.md#words),
its moduli, and its inner dots from the lowest bit up. The record has all moduli, and any further configurations.

| grid | rule | obtained by | confirmed by |
|---|---|---|---|
$(configurations)

The grids beyond 36 dots were counted by [doubling](../docs/method.md#doubling), and again with a head of another length.

| grid | counted to length | with a head of | confirmed to length | with a head of |
|---|--:|--:|--:|--:|
$(heads)
TEXT

#!/bin/sh
# Usage: submit.sh [sbatch options]
#
# Submits the pending shards of the lockcount job in this folder as a Slurm array, and a merge into
# result.txt that waits for it. After any failure, run it again.
#
# LOCKCOUNT names the program, if it is elsewhere on the nodes. MAX_TASKS caps the array's size.
set -eu

threads='1'
mebibytes='19'
minutes_per_shard=''
lockcount='lockcount'

# Slurm runs a copy of this script in the job's folder, in one of these two modes.
case ${1-} in
lockcount-task)
    shards=$(awk -v tasks="$4" -v task="$SLURM_ARRAY_TASK_ID" '(NR - 1) % tasks == task' "$3" | paste -s -d , -)
    exec "$2" job run . --shard "$shards" --threads "$threads"
    ;;
lockcount-merge)
    trap 'rm -f "result.$$.tmp"' EXIT
    "$2" job merge . >"result.$$.tmp"
    mv "result.$$.tmp" result.txt
    exit
    ;;
esac

lockcount=${LOCKCOUNT:-$lockcount}
folder=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)
mkdir -p "$folder/logs"

# The tasks read this list, so each submission has its own.
list="logs/pending-$(date +%Y%m%d-%H%M%S)-$$.txt"
"$lockcount" job pending "$folder" >"$folder/$list"
pending=$(($(wc -l <"$folder/$list")))

array=''
if [ "$pending" -gt 0 ]; then
    most_tasks=${MAX_TASKS:-1000}
    tasks=$((pending < most_tasks ? pending : most_tasks))
    shards_per_task=$(((pending + tasks - 1) / tasks))
    array=$(sbatch --job-name=lockcount --output=logs/%A_%a.log \
        --cpus-per-task="$threads" --mem="${mebibytes}M" \
        ${minutes_per_shard:+--time=$((minutes_per_shard * shards_per_task))} "$@" \
        --parsable --chdir="$folder" --array="0-$((tasks - 1))" \
        "$folder/submit.sh" lockcount-task "$lockcount" "$list" "$tasks")
    array=${array%%;*}
    echo "Submitted $pending shards as $tasks tasks of the array $array."
fi

merge=$(sbatch --job-name=lockcount-merge --output=logs/merge-%j.log "$@" \
    ${array:+"--dependency=afterok:$array" --kill-on-invalid-dep=yes} \
    --parsable --chdir="$folder" "$folder/submit.sh" lockcount-merge "$lockcount")
printf 'Submitted the merge as job %s. It writes %s/result.txt.\n' "${merge%%;*}" "$folder"

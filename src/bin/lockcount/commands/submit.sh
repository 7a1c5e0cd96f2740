#!/bin/sh
# Usage: submit.sh [sbatch options]
#
# Submits the shards of the lockcount job in this folder that are neither finished nor queued, as a
# Slurm array, and a merge into result.txt that waits for them. After any failure, run it again.
#
# LOCKCOUNT names the program, if it is elsewhere on the nodes. MAX_TASKS caps the array's size.
set -eu

threads='@THREADS@'
mebibytes='@MEBIBYTES@'
table_mebibytes='@TABLE_MEBIBYTES@'
thread_mebibytes='@THREAD_MEBIBYTES@'
# The planned time of the work that each task repeats, of the average shard and of the longest, and how many
# times that is asked for.
setup_seconds='@SETUP_SECONDS@'
mean_seconds='@MEAN_SECONDS@'
longest_seconds='@LONGEST_SECONDS@'
margin='@MARGIN@'
fewest_minutes=5
limit_seconds='@LIMIT_SECONDS@'
merge_mebibytes='@MERGE_MEBIBYTES@'
merge_minutes='@MERGE_MINUTES@'
lockcount='@PROGRAM@'

# Slurm runs a copy of this script in the job's folder, in one of these two modes.
case ${1-} in
lockcount-task)
    shards=$(awk -v tasks="$4" -v task="$SLURM_ARRAY_TASK_ID" '(NR - 1) % tasks == task' "$3")
    # The tables get all that the task was given beyond what it asked for.
    more=$((${SLURM_MEM_PER_NODE:-0} > mebibytes ? ${SLURM_MEM_PER_NODE:-0} - mebibytes : 0))
    printf '%s\n' "$shards" | "$2" job run . --shard - --threads "${SLURM_CPUS_PER_TASK:-$threads}" \
        --memory "$((table_mebibytes + more))M"
    exit
    ;;
lockcount-merge)
    trap 'rm -f "result.$$.tmp"' EXIT
    "$2" job merge . >"result.$$.tmp"
    # A job always gives the same result, so a file that differs is someone's own.
    if [ -e result.txt ] && ! cmp -s "result.$$.tmp" result.txt; then
        mv "result.$$.tmp" "result-$$.txt"
        echo "result.txt holds something else, and stays. The counts are in result-$$.txt." >&2
    else
        mv "result.$$.tmp" result.txt
    fi
    exit
    ;;
esac

refuse() {
    printf 'submit.sh: %s. Nothing was submitted.\n' "$1" >&2
    exit 2
}

is_count() {
    case $1 in '' | 0* | *[!0-9]*) return 1 ;; esac
}

# Takes the most tasks, and the most that run at once, from the value of --array.
read_array() {
    range=${1%%\%*}
    throttle=${1#"$range"}
    case $range in
    '') ;;
    0 | 0-0) most_tasks=1 ;;
    [01]-*) if is_count "${range#?-}"; then most_tasks=$((${range#?-} + 1 - ${range%%-*})); else range=wrong; fi ;;
    *) range=wrong ;;
    esac
    if [ "$range" = wrong ] || ! is_count "${throttle:+${throttle#%}}1" || [ "$throttle" = % ]; then
        refuse "--array=$1 would leave shards out; write --array=0-49 for at most 50 tasks, and add %5 to run 5 at once"
    fi
}

# The options that this script sets itself are taken out of "$@", or refused. sbatch takes any
# unambiguous start of a name.
most_tasks=${MAX_TASKS:-1000} throttle='' own_memory=yes own_time=yes cpus=$threads previous=''
for option; do
    shift
    case $previous in
    -a | --ar | --arr | --arra | --array)
        read_array "$option"
        previous=''
        continue
        ;;
    -c | --cpus-per-t | --cpus-per-ta | --cpus-per-tas | --cpus-per-task) cpus=$option ;;
    -[ABbCdeFGiJLMmNnopqSt] | -[wx] | --comment | --job-name) ;;
    *)
        case $option in
        -Q | --qu*) continue ;;
        -a | --ar | --arr | --arra | --array) previous=$option && continue ;;
        --ar*=*) read_array "${option#*=}" && continue ;;
        -a*) read_array "${option#-a}" && continue ;;
        --mem-p*) own_memory='' ;;
        -c?*) cpus=${option#-c} ;;
        --cpus-per-t*=*) cpus=${option#*=} ;;
        -t* | --time | --time=*) own_time='' ;;
        -- | - | -[DhVW]* | --chd* | --help | --te* | --usage | --vers* | --wait | --wr*)
            refuse "$option cannot be used, since this script submits the tasks and their merge by itself; drop it"
            ;;
        -[HOQs]?* | -v*[!v]*) refuse "$option joins several options; give them one by one" ;;
        -*) ;;
        *) case $previous in --*=* | '' | [!-]* | -[!-]*) refuse "$option is no option of sbatch; drop it" ;; esac ;;
        esac
        ;;
    esac
    set -- "$@" "$option"
    previous=$option
done
case $previous in -a | --ar | --arr | --arra | --array) refuse "$previous has no value; give one, such as 0-49%5" ;; esac
is_count "$most_tasks" || refuse "MAX_TASKS is $most_tasks; give a whole number from 1"
is_count "$cpus" || refuse "--cpus-per-task is $cpus; give a whole number from 1"
[ "$cpus" -le "$threads" ] || mebibytes=$((mebibytes + (cpus - threads) * thread_mebibytes))

# A user's defaults must not change what this script asks for, or hide queued tasks from it.
unset SBATCH_ARRAY_INX SBATCH_WAIT SBATCH_MEM_PER_CPU SBATCH_MEM_PER_GPU SBATCH_MEM_PER_NODE
for name in $(env | sed -n 's/^\(SQUEUE_[A-Z0-9_]*\)=.*/\1/p'); do
    unset "$name"
done

lockcount=${LOCKCOUNT:-$lockcount}
case $lockcount in /*) ;; */*) lockcount=$PWD/$lockcount ;; esac
folder=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)
case $folder in
*[%\\]*) refuse "Slurm takes % and \\ in a log's path for a pattern, so no task could start in $folder; rename or move the job" ;;
esac
logs=$folder/logs
mkdir -p "$logs"
scratch=$logs/submitting
mkdir "$scratch" 2>/dev/null || refuse "it is already running on this job; if it is not, remove $scratch"
trap 'rm -rf "$scratch"' EXIT
trap 'exit 1' HUP INT TERM

# Each line of the ledger is a submission: its id, its cluster or -, and either its list of
# shards and its number of tasks, or "merge", with "any" if failed tasks do not stop it. Those that have left the queue are dropped.
ledger=$logs/submitted.txt
: >>"$ledger"
: >"$scratch/queued"
: >"$scratch/ledger"
earlier='' has_merge='' has_left='' cluster=''
while read -r id place list tasks; do
    place=${place#-}
    squeue --noheader --all --array --format='%F %K' ${place:+"--clusters=$place"} >"$scratch/queue" </dev/null ||
        refuse "squeue failed, so it is not known which shards are still queued; try again"
    awk -v id="$id" '$1 == id { print $2 }' "$scratch/queue" >"$scratch/tasks"
    # A task that has left the queue may have failed, and Slurm then drops a merge that needs it to succeed.
    [ "$list" = merge ] || [ "$(($(wc -l <"$scratch/tasks")))" -ge "$tasks" ] || has_left=yes
    [ -s "$scratch/tasks" ] || continue
    echo "$id ${place:--} $list $tasks" >>"$scratch/ledger"
    if [ "$list" = merge ]; then
        has_merge=yes
        [ "$tasks" != any ] || has_left=''
    else
        earlier=$earlier:$id cluster=$place
        awk -v tasks="$tasks" 'NR == FNR { queued[$1]; next } (FNR - 1) % tasks in queued' \
            "$scratch/tasks" "$folder/$list" >>"$scratch/queued"
    fi
done <"$ledger"
mv "$scratch/ledger" "$ledger"

# Submits a job, and notes it in the ledger with the words in $1. It sets id and cluster. Each job is given
# --propagate=NONE, since Slurm would otherwise pass the limits of this login node on to it.
submit() {
    entry=$1
    shift
    answer=$(sbatch --parsable "$@") || return
    id=${answer%%;*}
    is_count "$id" || return
    case $answer in *\;*) cluster=${answer#*;} ;; esac
    echo "$id ${cluster:--} $entry" >>"$ledger"
}

"$lockcount" job pending "$folder" >"$scratch/pending"
echo none >>"$scratch/queued"
awk 'NR == FNR { queued[$1]; next } !($1 in queued)' "$scratch/queued" "$scratch/pending" >"$scratch/list"
pending=$(($(wc -l <"$scratch/list")))
dependency=${earlier:+afterany$earlier} merge="merge any"
[ -z "$earlier" ] || echo "$(($(wc -l <"$scratch/pending") - pending)) shards are still queued or running."

if [ "$pending" -gt 0 ]; then
    # The tasks read this list, so each submission has its own.
    list="logs/pending-$(date +%Y%m%d-%H%M%S)-$$.txt"
    mv "$scratch/list" "$folder/$list"
    # A task gets enough shards that the work it repeats is a fifth of it, as far as the time limit allows.
    tasks=$(LC_ALL=C awk -v limit="$limit_seconds" "BEGIN {
        mean = $mean_seconds + 0.0001
        each = int(4 * $setup_seconds / mean)
        most = int((limit / $margin - $setup_seconds - $longest_seconds) / mean) + 1
        if (limit != \"\" && each > most) each = most
        printf \"%d\", (each > 1 ? ($pending + each - 1) / each : $pending) }")
    tasks=$((tasks < most_tasks ? tasks : most_tasks))
    each=$(((pending + tasks - 1) / tasks))
    # Fewer CPUs than threads take longer. More need not be quicker, since they may be hyperthreads.
    slowdown="$threads / $((cpus < threads ? cpus : threads))"
    minutes=$(LC_ALL=C awk "BEGIN { printf \"%d\", $margin * $slowdown * ($setup_seconds + $longest_seconds + ($each - 1) * $mean_seconds) / 60 + 1 }")
    minutes=$((minutes > fewest_minutes ? minutes : fewest_minutes))
    if [ -n "$own_time" ] && [ -n "$limit_seconds" ] && [ $((minutes * 60)) -gt $((limit_seconds + 60)) ]; then
        echo "A task runs $each shards and asks for $minutes minutes, which is above the job's --time-limit." \
            "Above its partition's limit it would never start. For shorter tasks, raise MAX_TASKS (now" \
            "$most_tasks, for $pending shards), or make the job anew with more --threads." >&2
    fi
    submit "$list $tasks" --job-name=lockcount --propagate=NONE --output=logs/%A_%a.log --cpus-per-task="$threads" \
        ${own_memory:+"--mem=${mebibytes}M"} --time="$minutes" "$@" ${cluster:+"--clusters=$cluster"} \
        --chdir="$folder" --array="0-$((tasks - 1))$throttle" \
        "$folder/submit.sh" lockcount-task "$lockcount" "$list" "$tasks" ||
        refuse "sbatch did not take the array; if its $tasks tasks are more than you may queue, lower MAX_TASKS"
    echo "Submitted $pending shards as $tasks tasks of the array $id."
    dependency=afterok:$id${dependency:+,$dependency} merge=merge
elif [ -n "$has_merge" ] && [ -z "$has_left" ]; then
    echo "The merge is still queued, so there is nothing to submit."
    exit
fi

# The merge has a size of its own, so the options that size a task are taken out, with their values.
is_a_value=''
for option; do
    shift
    case $is_a_value$option in
    ,*) is_a_value='' ;;
    -[ct]?* | --mem=* | --mem-p*=* | --cpus-per-t*=* | --time=* | --time-m*=*) ;;
    -[ct] | --mem | --mem-p* | --cpus-per-t* | --time | --time-m*) is_a_value=, ;;
    *) set -- "$@" "$option" ;;
    esac
done
if ! submit "$merge" --job-name=lockcount-merge --propagate=NONE --output=logs/merge-%j.log --cpus-per-task=1 --mem="${merge_mebibytes}M" \
    --time="$merge_minutes" "$@" ${cluster:+"--clusters=$cluster"} \
    ${dependency:+"--dependency=$dependency" --kill-on-invalid-dep=yes} \
    --chdir="$folder" "$folder/submit.sh" lockcount-merge "$lockcount"; then
    echo "submit.sh: sbatch did not take the merge. Run this again later: it queues no shard twice." >&2
    exit 1
fi
printf 'Submitted the merge as job %s. It writes %s/result.txt.\n' "$id" "$folder"

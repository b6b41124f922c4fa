#!/bin/sh
# Runs mc gate, mc review or mc simulate as a Slurm job array, and merges the shards.
#
#     mc-array.sh SHARDS DIR COMMAND [ARGUMENT]...
#     mc-array.sh 16 out review ~/postgres --patch v3.patch --large
#
# It waits for the jobs, prints the merged report and exits as the merge does, so a
# shard that was lost or cut short never passes. DIR must not exist yet; it gets each
# shard's JSON and log. It, mc and the inputs must be on a file system that the nodes share.
#
#     MC               the mc to run (default: the one on PATH)
#     MC_SBATCH_FLAGS  for sbatch, such as "--cpus-per-task 8 --mem 32G --time 2:00:00"
#     MC_MERGE_FLAGS   for the merge, such as "--format junit --traces traces"
set -eu

if [ "${1-}" = --task ]; then
	shards=$2 dir=$3
	shift 3
	# The verdict is the merge's to give, and it tells of a shard that wrote nothing.
	"$@" --shard "$SLURM_ARRAY_TASK_ID/$shards" --format json >"$dir/shard-$SLURM_ARRAY_TASK_ID.json" || true
	exit
fi

usage() {
	echo "usage: $0 SHARDS DIR gate|review|simulate [ARGUMENT]..." >&2
	exit 2
}
case ${1-} in '' | 0* | *[!0-9]*) usage ;; esac
case ${3-} in gate | review | simulate) ;; *) usage ;; esac
shards=$1 dir=$2 command=$3
shift 2
mc=$(command -v "${MC:-mc}") || { echo "$0: cannot find ${MC:-mc}" >&2; exit 2; }

# A new folder, so that no shard of an earlier run can stand in for a lost one.
mkdir "$dir" || exit 2
# shellcheck disable=SC2086 # the flags are several words
sbatch --wait --quiet --job-name "mc-$command" --array "1-$shards" --output "$dir/shard-%a.log" ${MC_SBATCH_FLAGS-} \
	"$0" --task "$shards" "$dir" "$mc" "$@" >&2 || echo "$0: a job failed; see the logs in $dir" >&2
# shellcheck disable=SC2086
exec "$mc" "$command" --merge "$dir"/shard-*.json ${MC_MERGE_FLAGS-}

#!/usr/bin/env bash
# usage: mock_slurm.sh FOLDER sbatch|squeue|scancel ARGUMENT...
# Stands in for a Slurm with several clusters, which has room for one job of one element, in a hidden partition.
#
#   FOLDER/script     a line for each time that squeue is asked: `fail`, `wait`, or `run` the job; after those it waits
#   FOLDER/queue      the job's cluster, while it is queued
#   FOLDER/submitted  a line for each job
#   FOLDER/asked      a line for each time that squeue listed the job
set -euo pipefail
state=$1 command=$2
shift 2

clusters=${SLURM_CLUSTERS-} shows_hidden=
[[ $command != sbatch ]] || clusters=${SBATCH_CLUSTERS-$clusters}
for argument; do
    case $argument in
    --clusters=*) clusters=${argument#*=} ;;
    -M*) clusters=${argument#-M} ;;
    --all) shows_hidden=1 ;;
    esac
done
cluster=${clusters%%,*}

# Whether the job is on the cluster, and no variable filters it out.
is_found() { [[ $(<"$state/queue") == "${cluster:-local}" && -z $(compgen -v "${command^^}_") ]]; }

case $command in
sbatch)
    echo "${cluster:-local}" | tee -a "$state/submitted" >"$state/queue"
    echo "7${cluster:+;$cluster}"
    ;;
squeue)
    step=$(head -n 1 "$state/script")
    sed -i 1d "$state/script"
    if [[ $step == fail ]]; then
        echo 'slurm_load_jobs error: Socket timed out on send/recv operation' >&2
        exit 1
    fi
    [[ -z $cluster ]] || echo "CLUSTER: $cluster"
    if [[ $step == run ]]; then
        SLURM_ARRAY_TASK_ID=0 SLURM_ARRAY_TASK_COUNT=1 sh "$state/out/slurm/job.sh"
        : >"$state/queue"
    elif is_found && [[ $shows_hidden ]]; then
        echo 7 | tee -a "$state/asked"
    fi
    ;;
scancel)
    if is_found; then : >"$state/queue"; fi
    ;;
esac

#!/bin/bash
# The body of a Slurm job: runs its arguments, and requeues the job if they stop with their work saved.
set -u

# srun no longer inherits this from the job.
export SRUN_CPUS_PER_TASK=${SLURM_CPUS_PER_TASK:-1}

# Runs a command, and prints its process id and then its exit code. It ends the command if the job's shell is killed.
# shellcheck disable=SC2317  # another shell calls it
supervise() {
  local job=$1 build
  shift
  trap : TERM USR1
  "$@" >&3 3>&- &
  build=$!
  echo "$build"
  while sleep 1 && kill -0 "$build"; do kill -0 "$job" || kill -KILL "$build"; done &>/dev/null 3>&- &
  # A signal ends `wait` early.
  while kill -0 "$build" 2>/dev/null; do wait "$build"; done
  wait "$build"
  echo $?
}

# Slurm cancels a job with SIGTERM to its process group or to all of its descendants. srun and mpirun answer that by
# killing their ranks, so a launcher is kept out of both. It gets SIGUSR1, which it passes on.
detach=(setsid --fork)
[[ ${2-} != build ]] || detach=()

build='' stopping=no cancelled=no
stop() {
  stopping=yes
  [[ -z $build ]] || kill -USR1 "$build"
}
trap stop USR1
trap 'cancelled=yes; stop' TERM

# The time-out lets traps run. It gives a code above 128, as a signal does.
read_report() { until read -r -t 1 -u 4 "$1"; do (($? > 128)) || exit 1; done; }

exec 3>&1 4< <(exec "${detach[@]}" bash -c "$(declare -f supervise)"'; supervise "$@"' supervise $$ "$@")
read_report build
[[ $stopping == no ]] || stop
status=1
read_report status

# A program that gets SIGUSR1 as it starts dies of it, and has done nothing yet.
[[ $stopping == no || $status != $((128 + $(kill -l USR1))) ]] || status=75
if [[ $status == 75 && $cancelled == no ]]; then
  echo "requeueing job $SLURM_JOB_ID" >&2
  scontrol requeue "$SLURM_JOB_ID"
fi
exit "$status"

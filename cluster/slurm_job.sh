#!/bin/bash
# The body of a Slurm job: runs its arguments, and requeues the job if they stop with their work saved.
set -u

# srun no longer inherits this from the job.
export SRUN_CPUS_PER_TASK=${SLURM_CPUS_PER_TASK:-1}

"$@" &
build=$!
cancelled=no
# Launchers pass SIGUSR1 on to their ranks, while SIGTERM makes them kill the ranks.
trap 'kill -USR1 "$build"' USR1
trap 'cancelled=yes; kill -USR1 "$build"' TERM

# A signal ends `wait` early.
while kill -0 "$build" 2>/dev/null; do wait "$build"; done
wait "$build"
status=$?

if [[ $status == 75 && $cancelled == no ]]; then
  echo "requeueing job $SLURM_JOB_ID" >&2
  scontrol requeue "$SLURM_JOB_ID"
fi
exit "$status"

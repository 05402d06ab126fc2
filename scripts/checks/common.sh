# shellcheck shell=bash
# What the checks of kernels, ranks and Slurm share: the programs, a folder that is removed at the end, and helpers.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
ducktb=${DUCKTB:-$root/build/ducktb}
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1

fail() {
  echo "$(basename "$0"): $*" >&2
  exit 1
}

# Starts the script again in network and mount namespaces of its own, since mpirun listens on every address.
enter_private_network() {
  if [[ -z ${DUCKTB_PRIVATE_NETWORK:-} ]]; then
    local as_root=()
    [[ $EUID == 0 ]] || as_root=(--map-root-user)
    DUCKTB_PRIVATE_NETWORK=1 exec unshare "${as_root[@]}" --net --mount --uts "$0" "$@"
  fi
  ip link set lo up
}

# Sets $work. At the end, the script's background processes are stopped, and the folder goes unless a check failed.
make_work_folder() {
  [[ -x $ducktb ]] || fail "cannot find $ducktb; compile it, or set DUCKTB"
  work=$(mktemp -d)
  trap clean_up EXIT
}

clean_up() {
  local status=$?
  jobs -pr | xargs -r kill
  wait
  if [[ $status == 0 ]]; then rm -rf "$work"; else echo "the files are kept in $work" >&2; fi
}

# await SECONDS COMMAND...: repeats the command until it succeeds.
await() {
  local end=$((SECONDS + $1))
  shift
  until "$@"; do
    ((SECONDS < end)) || fail "gave up waiting for: $*"
    sleep 0.1
  done
}

# copy_smaller_tables MATERIAL FROM TO: gives TO all of FROM's tables but this one.
copy_smaller_tables() {
  mkdir -p "$3"
  cp -rl "$2"/* "$3"
  rm "$3"/*/"$1".*
}

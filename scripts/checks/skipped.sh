#!/usr/bin/env bash
# Names the tests that did not run, from logs of CMake and CTest. With CI set, any of them is a failure.
# Usage: skipped.sh LOG...
set -euo pipefail

signs=(
  -e '^-- .* left out'                # CMake, of a part whose packages are missing
  -e '^\[  SKIPPED \] [^ ]+\.[^ ]+$'  # GoogleTest, in its summary
  -e 'YOU HAVE [0-9]+ DISABLED TEST'
  -e '[0-9]+ (skipped|xfailed).* in [0-9.]+s'  # pytest
  -e '^[^ ]+ (skipped|todo) [1-9][0-9]*$'      # Node
)
status=0
skipped=$(LC_ALL=C grep -ahE "${signs[@]}" -- "$@") || status=$?
((status != 1)) || exit 0
((status == 0)) || exit "$status"

printf 'These tests could not run here:\n%s\nThe reasons are in: %s\n' "$skipped" "$*" >&2
if [[ -n ${CI-} ]]; then
  echo "CI is set, so that is a failure." >&2
  exit 1
fi

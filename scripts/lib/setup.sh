# shellcheck shell=bash
# Installing, compiling and testing, for the scripts that source this file. All but CTest print to standard error.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)

say() { printf '%s\n' "$*" >&2; }

# The cores that this process may use, but no more compilers than there is memory for.
compile_jobs() {
  local cores gigabytes
  cores=$(env -u OMP_NUM_THREADS nproc)
  gigabytes=$(awk '/^MemAvailable/ { print int($2 / 1500000) }' /proc/meminfo)
  echo "${CMAKE_BUILD_PARALLEL_LEVEL:-$((gigabytes < 1 ? 1 : gigabytes < cores ? gigabytes : cores))}"
}

has_sign() {
  local name=${1#*:}
  case $1 in
    command:*) command -v "$name" ;;
    header:*) printf '#if !__has_include(<%s>)\n#error\n#endif\n' "$name" | "${CXX:-c++}" -E -x c++ - ;;
    python:*) /usr/bin/python3 -c "import $name" ;;
    path:*) [[ -e $name ]] ;;
  esac >/dev/null 2>&1
}

# Prints the packages of these groups that are not there.
missing_packages() {
  local installed group package sign
  installed=" $(dpkg-query -W -f '${db:Status-Status}:${Package} ' 2>/dev/null || true)"
  while read -r group package sign; do
    [[ -n $package && " $* " == *" $group "* && $installed != *" installed:$package "* ]] || continue
    has_sign "$sign" || echo "$package"
  done <"$root/scripts/packages.txt"
}

# Installs what these groups lack. Fails, naming the packages, where it cannot.
install_packages() {
  local missing apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o Dpkg::Use-Pty=0 -o DPkg::Lock::Timeout=300)
  mapfile -t missing < <(missing_packages "$@")
  ((${#missing[@]} > 0)) || return 0
  if ! command -v apt-get >/dev/null; then
    say "Missing, by their Debian names: ${missing[*]}"
    say "Install your system's packages of these and run this again, or use CMake directly."
    return 1
  fi
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      say "Packages are missing, and there is no sudo. As root, run: apt-get install ${missing[*]}"
      return 1
    fi
    apt=(sudo "${apt[@]}")
  fi
  say "Installing with apt-get: ${missing[*]}"
  "${apt[@]}" update </dev/null >&2 || say "The package lists could not be updated; trying with the old ones."
  if ! "${apt[@]}" install -y --no-remove --no-install-recommends "${missing[@]}" </dev/null >&2; then
    say "The installation failed. As root, run: apt-get install ${missing[*]}"
    return 1
  fi
}

# Runs a command, and shows its output only if it fails.
quietly() {
  local output
  output=$("$@" </dev/null 2>&1) || { say "$output"; return 1; }
}

# configure FOLDER [CMAKE_OPTION...]. A new folder compiles each target as one file, which is much faster.
configure() {
  local folder=$1 first=()
  shift
  [[ -f $folder/CMakeCache.txt ]] || first=(-G Ninja -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0)
  mkdir -p "$folder"
  cmake -S "$root" -B "$folder" "${first[@]}" "$@" </dev/null >"$folder/configure.log" 2>&1 ||
    { cat "$folder/configure.log" >&2; return 1; }
}

# compile FOLDER [TARGET...]
compile() {
  local folder=$1
  shift
  cmake --build "$folder" --parallel "$(compile_jobs)" ${1:+--target} "$@" </dev/null >&2
}

# run_tests FOLDER [CTEST_OPTION...]
run_tests() { ctest --test-dir "$1" --output-on-failure --no-tests=error --parallel "$(compile_jobs)" "${@:2}"; }

# name_skipped_tests FOLDER [LOG...], after run_tests. In CI it fails if there are any.
name_skipped_tests() { "$root/scripts/checks/skipped.sh" "$1/Testing/Temporary/LastTest.log" "${@:2}"; }

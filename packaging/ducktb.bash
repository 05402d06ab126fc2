# shellcheck shell=bash
# Bash completion for ducktb. Commands, options and their choices come from --help, so they cannot go out of date.

# The materials that have a table in the folder that the command line names.
_ducktb_tables() {
  local dir=${DUCKTB_DIR:-tables} i file
  for ((i = 2; i < COMP_CWORD; i++)); do
    if [[ ${COMP_WORDS[i - 1]} == --dir ]]; then dir=${COMP_WORDS[i]}; fi
  done
  for file in "$dir"/{,*/}*.{h5,dtp,wdl}; do
    if [[ -f $file ]]; then file=${file##*/} && echo "${file%%.*}"; fi
  done
}

_ducktb() {
  local program=${COMP_WORDS[0]} word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]}
  local help choices='' shape
  COMPREPLY=()
  if ((COMP_CWORD == 1)); then
    choices=$("$program" --help 2>/dev/null | sed -n '/^Subcommands:/,$s/^  \([a-z]\{1,\}\) .*/\1/p')
    choices+=" --help --version"
  else
    help=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null) || return 0
    # The word after an option, with one space between, is the shape of its value.
    shape=$(sed -n "s/^  ${before//[^a-z-]/_} \([^ ]\{1,\}\).*/\1/p" <<<"$help")
    if [[ $before == --* && $shape == @(DIR|FILE) ]]; then
      compopt -o default 2>/dev/null
    elif [[ $before == --* && -n $shape ]]; then
      if [[ $shape == *'|'* ]]; then choices=${shape//|/ }; fi
    elif [[ $word == -* ]]; then
      choices=$(sed -n 's/^  \(-h,\)\{0,1\}\(--[a-z-]*\).*/\2/p' <<<"$help")
    elif [[ $help == *$'\n  FILE'* ]]; then
      compopt -o default 2>/dev/null
    elif [[ $help == *$'\n  MATERIAL'* ]]; then
      compopt -o default 2>/dev/null  # if no material begins so, a path may
      choices=$(_ducktb_tables | grep -x '[A-Zv]*' | sort -u)
    fi
  fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -F _ducktb ducktb

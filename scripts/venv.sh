# shellcheck shell=bash
# Sourced by the other scripts. `need EXTRAS [WHEEL...]` puts this package, those extras and those
# wheels (without their dependencies) into .venv, and does nothing when they are there already.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
export NO_MKDOCS_2_WARNING=1

need() {
  local python=${PYTHON:-python3} stamp
  # The folder is part of the stamp, since a moved environment no longer works.
  local inputs=(pyproject.toml scripts/constraints.txt scripts/runtime/*.*)
  stamp=.venv/ready-$({ pwd; echo "$@"; cat "${inputs[@]}"; } | cksum | tr -d ' ')
  # Installing builds the playground's runtime too.
  if [[ ! -e $stamp || ! -d swizzle_docs/runtime ]]; then
    "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: set PYTHON to one.")'
    echo "Installing into .venv; this happens once." >&2
    grep -qsF "$PWD/.venv" .venv/bin/activate || "$python" -m venv --clear .venv
    local pip=(.venv/bin/python -m pip install --quiet --disable-pip-version-check -c scripts/constraints.txt)
    "${pip[@]}" -e ".[$1]"
    if (($# > 1)); then "${pip[@]}" --no-deps "${@:2}"; fi
    touch "$stamp"
  fi
  export PATH=$PWD/.venv/bin:$PATH
}

#!/usr/bin/env bash
# Resolves what `make install` asks for under each lock. It reads only packages' metadata.
set -euo pipefail
cd "$(dirname "$0")/.."
venv=$1

check() {
  local lock=$1 resolved
  shift
  echo "$lock"
  # Only antlr4, which is pure Python, may lack a wheel: building anything else could take hours.
  resolved=$("$venv/bin/uv" pip compile --no-header --no-annotate --python "$venv" --python-platform x86_64-manylinux_2_34 \
    --only-binary :all: --no-binary antlr4-python3-runtime -c "$lock" --group dev --extra peers "$@" pyproject.toml)
  if grep -vxFf <(cut -d ' ' -f 1 "$lock") <<<"$resolved"; then
    echo "$lock doesn't pin the packages above: run make lock" >&2
    exit 1
  fi
}

check requirements/gpu.txt --extra vllm
check requirements/cpu.txt

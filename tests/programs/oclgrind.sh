#!/usr/bin/env bash
# Runs a program under Oclgrind, which exits 0 whatever it finds, and fails if it logs anything.
set -euo pipefail

log=$(mktemp)
trap 'rm -f "$log"' EXIT
AMP_DEVICE=Oclgrind AMP_CACHE_DIR='' oclgrind --data-races --max-errors 10 --log "$log" "$@"
if [[ -s $log ]]; then
  cat "$log"
  exit 1
fi

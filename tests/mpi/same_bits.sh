#!/usr/bin/env bash
# Usage: same_bits.sh HEAT_PROGRAM. Checks that 1 to 4 ranks give the same temperatures and picture.
set -euo pipefail

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# No count of ranks but 1 divides the rows evenly, and the heat has time to cross every block.
for ranks in 1 2 3 4; do
  bash "$(dirname "${BASH_SOURCE[0]}")/../../cmake/on_ranks.sh" $ranks "$1" --size 67 --steps 60 "$work/$ranks.png" |
    grep '^Digest' | tee "$work/$ranks.txt"
  cmp "$work/1.txt" "$work/$ranks.txt"
  cmp "$work/1.png" "$work/$ranks.png"
done

#!/usr/bin/env bash
# Checks that each relative link of the Markdown pages leads to a file, and its #anchor to a heading there.
set -euo pipefail
export LC_ALL=C
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

prose_of() { awk '/^ *```/ { in_block = !in_block; next } !in_block' "$1"; }
links_of() { prose_of "$1" | sed 's/`[^`]*`//g' | grep -oE '\]\([^):]+\)' | sed -E 's/^..|.$//g'; }

# As GitHub makes them: in lower case, with no punctuation, and with a hyphen for each space.
anchors_of() { prose_of "$1" | sed -nE 's/^#+ //p' | tr 'A-Z ' 'a-z-' | tr -cd 'a-z0-9_\n-'; }

checked=0
broken=0
for page in README.md docs/*.md examples/README.md; do
  while IFS='#' read -r file anchor; do
    target=$(dirname "$page")/${file:-$(basename "$page")}
    ((++checked))
    [[ -e $target ]] && { [[ -z $anchor ]] || grep -qxF -- "$anchor" <(anchors_of "$target"); } && continue
    echo "$page: the link to $file${anchor:+#$anchor} leads nowhere."
    ((++broken))
  done < <(links_of "$page")
done
echo "$broken of $checked links are broken."
((checked > 0 && broken == 0))

#!/usr/bin/env bash
# How ampcl-port treats files: what it changes, keeps and reports. Usage: files.sh TOOL
set -euo pipefail
tool=$1
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
cp "$here"/inputs/* .

fail() {
  echo "FAILED: $1" && cat out errors
  exit 1
}

# Usage: port STATUS ARGUMENT...
port() {
  local status=0
  "$tool" "${@:2}" >out 2>errors || status=$?
  ((status == $1)) || fail "ampcl-port ${*:2} gave $status, and not $1"
}

says() { grep -qE -- "$1" errors || fail "no message matches: $1"; }
same() { diff --text "$1" "$2" || fail "$1 differs from $2"; }
as_visual_studio_saves() { printf '\xEF\xBB\xBF' && sed 's/$/\r/' "$1" && printf '// \xE9'; }

echo "A diff changes no file, and -i makes just the changes of the diff."
port 0 --no-compile small.cxx
same small.cxx "$here/inputs/small.cxx"
same out <(diff --unified --label=small.cxx --label=small.cxx small.cxx "$here/small_ported.cxx")
chmod 640 small.cxx
port 0 -i small.cxx
same small.cxx "$here/small_ported.cxx"
[[ ! -s out && ! -s errors && $(stat --format=%a small.cxx) == 640 ]] || fail "-i printed something, or changed the mode"

echo "A second run changes nothing."
programs=(small.cxx statements.cxx structs.cxx functions.cxx functions_host.cxx)
port 0 -i --no-compile "${programs[@]:1}"
port 0 --no-compile "${programs[@]}"
[[ ! -s out ]] || fail "the second run has a diff"
grep -q 'std::cout << "On "' statements.cxx || fail "wide output is still mixed with narrow"

echo "The byte-order mark, the line ends and bytes that are not UTF-8 are kept."
as_visual_studio_saves "$here/inputs/small.cxx" >saved.cxx
port 0 -i --no-compile saved.cxx
same saved.cxx <(as_visual_studio_saves "$here/small_ported.cxx")

echo "UTF-16 is refused by name, in a header too."
iconv -f UTF-8 -t UTF-16 "$here/inputs/small.cxx" >wide.cxx
echo '#include "wide.cxx"' >includes_wide.cxx
for file in wide.cxx includes_wide.cxx; do
  port 2 -i $file
  says '^wide.cxx: error: .*UTF-16'
done

echo "A file that does not parse gets clang's error, and neither it nor its headers are written."
cp "$here/inputs/small.cxx" shared.hxx
printf '#include "shared.hxx"\nvoid main() { undeclared(); }\n' | tee broken.cxx >broken.kept
echo '#include "shared.hxx"' >sound.cxx
port 2 -i sound.cxx broken.cxx
says "broken.cxx:2:[0-9]+: error: use of undeclared identifier 'undeclared'"
same broken.cxx broken.kept
same shared.hxx "$here/inputs/small.cxx"
port 2 missing.cxx
says 'missing.cxx: error: there is no such file'

echo "Flags come from a compilation database."
mkdir folder
printf '#ifdef WANTED\n#include <shared.hxx>\n#endif\n' >folder/listed.cxx
echo "[{\"directory\": \"$work/folder\", \"file\": \"listed.cxx\",
        \"command\": \"g++ -std=c++11 -DWANTED -I.. -c listed.cxx -o listed.o\"}]" >folder/compile_commands.json
port 0 -i --no-compile -p folder folder/listed.cxx
same shared.hxx "$here/small_ported.cxx"

echo "What is left is reported at its line, in the old text with a diff and in the new with -i."
for mode in --no-compile=false -i; do
  port 1 $mode by_hand.cxx
  while IFS=: read -r line word; do
    says "^by_hand.cxx:$line: .*$word"
  done < <(grep -n '\]$' by_hand.cxx | sed -E 's/:.*\[(.*)\]$/:\1/')
done

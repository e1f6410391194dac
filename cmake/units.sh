# Joins source files into one translation unit, since nearly all of a tool's time goes on the headers that they share.
# Source this from the root, with `work` set to a folder for the units.

# Whether a file still means the same inside a namespace, which keeps its names from those of other files.
can_be_enclosed() {
  ! grep -qE '^(namespace [a-z_:]+ \{|AMP_STRUCT|template <>|extern "C"|#define .*IMPLEMENTATION)' "$1" &&
    [[ ! -e ${1%.cpp}.hpp ]]
}

# Usage: write_unit NAME SOURCE...
write_unit() {
  local source count=0
  {
    for source in "${@:2}"; do
      # A header beside its includer is named from the root.
      sed -n '/\.inc"/d; /^#include/p' "$source" | while IFS='"' read -r start header _; do
        [[ ! -f ${source%/*}/$header ]] || header=${source%/*}/$header
        echo "$start${header:+\"$header\"}"
      done
    done
    # Only headers are held to the first two, and an enclosed main is no longer exempt from the last.
    printf '#pragma clang diagnostic ignored "-W%s"\n' sign-conversion implicit-int-float-conversion return-type
    for source in "${@:2}"; do
      ! can_be_enclosed "$source" || printf 'namespace file_%s {\n#include "%s"\n}\n' $((++count)) "$source"
    done
    for source in "${@:2}"; do
      can_be_enclosed "$source" || echo "#include \"$source\""
    done
  } >"$work/$1.cpp"
}

# Sourced by the scripts that run several suites.

# Usage: run_each COMMAND NAME...     Runs `COMMAND NAME` for each, whatever fails, and then says which did.
run_each() {
  local name failures=()
  for name in "${@:2}"; do
    echo "== $name"
    "$1" "$name" || failures+=("$name")
  done
  echo "$(($# - 1 - ${#failures[@]})) passed, ${#failures[@]} failed${failures[*]:+: ${failures[*]}}"
  ((${#failures[@]} == 0))
}

#!/usr/bin/env bash
# Runs ampcl's tests and benchmarks on this machine's GPU, and packs a report. It needs no network and installs nothing.
set -euo pipefail

usage() {
  cat <<END
Usage: run.sh [OPTION...]

  --one-part         stop after one part, which takes under 8 minutes; the next call goes on from there
  --only PATTERN     only the lines of jobs.txt that match this regular expression, such as '^test_'
  --report FOLDER    where results are kept; by default ampcl-report, which is then packed as ampcl-report.tar.gz
  --through COMMAND  start each program with this command, which also has to provide the driver

It exits with 0 if all passed, 1 if some failed, 2 if it found no GPU or could not start, and 3 if parts remain.
END
}

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
one_part=false only='' report=${PWD%/}/ampcl-report through=()
seconds_for_a_job=170 seconds_to_start_jobs=280 # With the set-up, a part stays under 8 minutes.

fail() { echo "$1" >&2 && exit 2; }

while (($# > 0)); do
  case $1 in
    --one-part) one_part=true ;;
    --only | --report | --through) (($# > 1)) || fail "$1 needs a value." ;;&
    --only) only=$2 && shift ;;
    --report) report=$(realpath -m "$2") && shift ;;
    --through) through=("$(realpath "$(command -v "$2")")") && shift ;;
    -h | --help) usage && exit 0 ;;
    *) usage >&2 && exit 2 ;;
  esac
  shift
done

for tool in awk cksum grep gzip sed tar timeout; do command -v "$tool" >/dev/null || fail "This needs the command $tool."; done
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Prints the first OpenCL library of each vendor that is here. A container often has the library and no ICD file.
find_drivers() {
  local name folder folders
  IFS=: read -ra folders <<<"${LD_LIBRARY_PATH:-}"
  folders+=(/usr/local/nvidia/lib64 /usr/lib/x86_64-linux-gnu{,/nvidia/current,/intel-opencl} /usr/lib64{,/intel-opencl}
    /usr/lib{,/wsl/lib} /usr/local/lib/intel-opencl /opt/rocm*/{lib,opencl/lib} /opt/amdgpu-pro/lib*{,/x86_64-linux-gnu})
  for name in libnvidia-opencl.so.1 libamdocl64.so libigdrcl.so libRusticlOpenCL.so.1; do
    for folder in "${folders[@]}"; do
      [[ -e $folder/$name ]] && echo "$folder/$name" && break
    done
  done
  return 0
}

# Gives the bundle's own OpenCL loader a folder of ICD files: the machine's, and one for each library that they miss.
name_drivers() {
  local library
  mkdir "$work/vendors"
  cp /etc/OpenCL/vendors/*.icd "$work/vendors" 2>/dev/null || true
  while read -r library; do
    grep -qrF "${library##*/}" "$work/vendors" || echo "$library" >"$work/vendors/${library##*/}.icd"
    LD_LIBRARY_PATH+=:${library%/*} # NVIDIA's library loads its compiler by name.
  done < <(find_drivers)
  export OCL_ICD_VENDORS=$work/vendors
}

set_up() {
  mkdir -p "$report/logs" || fail "Cannot write to $report. Name another folder with --report."
  tar --extract --gzip --file "$here/programs.tar.gz" --directory "$work" --no-same-owner
  export LD_LIBRARY_PATH=$work/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
  "$work/programs/devices" --help &>/dev/null || LD_LIBRARY_PATH=$work/spare:$LD_LIBRARY_PATH
  "$work/programs/devices" --help >/dev/null ||
    fail "The programs do not start. They need x86-64 Linux with a C library no older than that of the machine that built them."
  [[ -n ${OCL_ICD_VENDORS:-} ]] || name_drivers
  export RUSTICL_ENABLE=${RUSTICL_ENABLE:-radeonsi,iris,nouveau} # Mesa offers no device unless asked.
  export AMP_DEVICE=gpu AMP_BACKEND=opencl AMP_CACHE_DIR=$work/cache AMP_BENCH_BASELINES=$work/baselines
}

describe_machine() {
  echo "ampcl $(<"$here/version.txt"), on $(uname -srm) with $(nproc) processors"
  if ((${#through[@]} == 0)); then grep -h . "$OCL_ICD_VENDORS"/*.icd 2>/dev/null | sed 's/^/Driver: /' || true; fi
  nvidia-smi --query-gpu=name,driver_version,memory.total --format=csv,noheader 2>/dev/null || true
  timeout "$seconds_for_a_job" "${through[@]}" "$work/programs/devices"
}

# Usage: verdict_on STATUS LOG NAME
verdict_on() {
  local failures lacks device name
  (($1 != 0)) || { grep -q 'Skipped: ' "$2" && echo skipped || echo passed; return; }
  (($1 != 124 && $1 != 137)) || { echo timed-out && return; }
  (($1 < 128)) || { echo failed && return; } # Ended by a signal.
  # A test is skipped if all its failures are the library's refusals of a feature that the device lacks.
  failures=$(grep -c ': FAILED:' "$2") || true
  lacks=$(tr -s '\n ' '  ' <"$2" | grep -o ' lacks\. Use ' | wc -l) || true
  ((failures == 0 || failures != lacks)) || { echo skipped && return; }
  while IFS='|' read -r device name; do
    [[ $3 == "$name" ]] && grep -qF "$device" <<<"$default_device" && echo known-fault && return
  done < <(grep -v '^#' "$here/known_faults.txt")
  echo failed
}

# Usage: run_job NUMBER PROGRAM NAME
run_job() {
  local log=$report/logs/$1.log argument status=0 verdict started=$SECONDS
  if [[ $2 == test_* ]]; then
    argument=$(sed 's/[][,\\*~"]/\\&/g' <<<"$3")
  else
    argument=--benchmark_filter=$3
  fi
  timeout --kill-after 5 "$seconds_for_a_job" "${through[@]}" "$work/programs/$2" "$argument" </dev/null &>"$log" ||
    status=$?
  ! grep -q 'No test cases matched' "$log" || status=1
  verdict=$(verdict_on "$status" "$log" "$3")
  printf '%s\t%s\t%s s\t%s\t%s\n' "$1" "$verdict" $((SECONDS - started)) "$2" "$3" >>"$report/results.txt"
  [[ $verdict == passed ]] || echo "$verdict: $2: $3"
}

# The numbered lines of jobs.txt that are wanted, and have no result yet.
pending_jobs() {
  grep -nE -e "$only" "$here/jobs.txt" | sed 's/:/\t/' | awk -F '\t' -v results="$report/results.txt" '
    BEGIN { while ((getline line <results) > 0) is_done[line + 0] = 1 }
    !($1 in is_done)'
}

# Tests run several at a time, since most of their time is the driver's compiler. A benchmark has the machine to itself.
run_part() {
  local number program name at_once=$(($(nproc) < 8 ? $(nproc) : 8)) deadline=$((SECONDS + seconds_to_start_jobs))
  while IFS=$'\t' read -r number program name; do
    [[ $program == test_* ]] || at_once=1
    while (($(jobs -rp | wc -l) >= at_once)); do wait -n || true; done
    ((SECONDS < deadline)) || break
    run_job "$number" "$program" "$name" &
  done <<<"$(pending_jobs)"
  wait
}

pack() { tar --create --gzip --file "$report.tar.gz" --directory "${report%/*}/" "${report##*/}"; }

grep -qE -e "$only" "$here/jobs.txt" || fail "No line of jobs.txt matches '$only'."
set_up
if ! describe_machine 2>&1 | tee "$work/machine.txt"; then
  cp "$work/machine.txt" "$report/no-gpu.txt"
  pack
  fail "No GPU runs a kernel here, and a CPU is no substitute. Install the GPU's OpenCL driver, or add its library's folder to LD_LIBRARY_PATH."
fi
default_device=$(grep -F '(the default)' "$work/machine.txt")

identity="$(cat "$here"/{programs.tar.gz,jobs.txt} | cksum) $default_device"
if [[ -s $report/results.txt ]]; then
  [[ $(<"$report/identity.txt") == "$identity" ]] ||
    fail "$report has results of another bundle or device. Move it away, or name another folder with --report."
  echo "Going on from the $(wc -l <"$report/results.txt") results in $report."
fi
echo "$identity" >"$report/identity.txt"
cp "$work/machine.txt" "$report"
touch "$report/results.txt"
while [[ -n $(pending_jobs) ]]; do
  run_part
  pack
  ! $one_part || break
done

echo
cut -f 2 "$report/results.txt" | sort | uniq -c
echo "The report is $report.tar.gz. In it, results.txt numbers each job's log."
[[ -z $(pending_jobs) ]] || { echo "$(pending_jobs | wc -l) jobs remain: run this again." && exit 3; }
! cut -f 2 "$report/results.txt" | grep -E 'failed|timed-out' >/dev/null

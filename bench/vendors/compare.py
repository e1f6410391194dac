#!/usr/bin/env python3
"""Compiles the benchmark's kernels and their hand-written twins for three vendors' GPUs, and prints a table.

Usage: compare.py TOOLS SOURCES. `cmake/run.sh vendors` fetches the tools and writes the sources.

Loops are not unrolled, so that a loop's instructions are those of one turn. No GPU is needed, and none is timed.
"""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

BASELINES = Path(__file__).resolve().parent.parent / "baselines"
CLANG = ["clang-15", "-x", "cl", "-cl-std=CL1.2", "-O3", "-fno-unroll-loops", "-S", "-D__OPENCL_VERSION__=120"]
MOST_RATIO = 1.1


@dataclass
class Measure:
    """One compiled kernel."""

    instructions: int
    loop: int  # In its longest loop that holds no other. Zero if it has none.
    spills: bool
    text: str


def options_for(source: Path) -> list[str]:
    """Those that the library, or for the twins the benchmark, gives a driver."""
    exact = ["-cl-fp32-correctly-rounded-divide-sqrt"] if source.name.endswith(".strict.cl") else []
    later = ["-cl-std=CL2.0"] if source.name.startswith("standard") else []
    return ["-w", "-I", str(BASELINES), *exact, *later]


def run(*command: object, environment: dict[str, str] | None = None) -> str:
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True, env=environment, check=False)
    if done.returncode != 0:
        sys.exit(f"{command[0]} failed:\n{done.stdout}{done.stderr}")
    return done.stdout + done.stderr


def measure(lines: list[str], spills: bool, text: str) -> Measure:
    """`lines` are labels, which end in a colon, and instructions. One that names an earlier label closes a loop."""
    labels: dict[str, int] = {}
    ends: dict[int, int] = {}  # By the start of a loop.
    count = 0
    for line in lines:
        if line.endswith(":"):
            labels[line[:-1]] = count
            continue
        count += 1
        for word in re.findall(r"[.\w]+", line):
            if labels.get(word, count) < count - 1:
                ends[labels[word]] = count
    innermost = [end - start for start, end in ends.items() if not any(start < other < end for other in ends)]
    return Measure(count, max(innermost, default=0), spills, text)


def for_nvidia(tools: Path, source: Path, work: Path) -> dict[str, Measure]:
    """By way of clang and libclc, since NVIDIA's own OpenCL compiler is part of its driver."""
    ptx, binary = work / "kernel.ptx", work / "kernel.cubin"
    run(*CLANG, *options_for(source), "--target=nvptx64--nvidiacl", "-march=sm_86", "-Xclang", "-mlink-builtin-bitcode", "-Xclang",
        "/usr/lib/clc/nvptx64--nvidiacl.bc", source, "-o", ptx)
    ptx.write_text(ptx.read_text().replace(".address_size 64", '.address_size 64\n.pragma "nounroll";', 1))
    log = run(tools / "cuda/bin/ptxas", "--verbose", "--gpu-name=sm_90", ptx, "-o", binary)
    spilled = dict(re.findall(r"Function properties for (\w+)\s.*?(\d+) bytes spill stores", log, re.DOTALL))
    found = {}
    for section in run(tools / "cuda/bin/nvdisasm", "--print-code", binary).split("\n.text.")[1:]:
        name = section[: section.index(":")]
        lines = [label or text for label, text in re.findall(r"^(\.L\w+:)|^\s+/\*\w+\*/\s+(.*?) *;", section, re.MULTILINE)]
        found[name] = measure([line for line in lines if line != "NOP"], spilled[name] != "0", section)
    return found


def for_amd(tools: Path, source: Path, work: Path) -> dict[str, Measure]:
    libraries = tools / "debian/usr/lib/x86_64-linux-gnu/amdgcn/bitcode"
    run(*CLANG, *options_for(source), "--target=amdgcn-amd-amdhsa", "-mcpu=gfx90a", f"--rocm-device-lib-path={libraries}", source, "-o",
        work / "kernel.s")
    text = (work / "kernel.s").read_text()
    found = {}
    for name in re.findall(r"\.amdhsa_kernel (\w+)", text):
        code, facts = text.split(f"\n{name}:", 1)[1].split(".amdhsa_kernel", 1)
        lines = [label or words for label, words in re.findall(r"^(\.LBB\w+:)|^\t([a-z][^;\n]*)", code, re.MULTILINE)]
        found[name] = measure(lines, re.findall(r"ScratchSize: (\d+)", facts)[0] != "0", code)
    return found


def for_intel(tools: Path, source: Path, work: Path) -> dict[str, Measure]:
    files = tools / "debian/usr"
    folders = [files / "lib/x86_64-linux-gnu", files / "lib/x86_64-linux-gnu/intel-opencl", files / "lib"]
    switches = {"LD_LIBRARY_PATH": ":".join(map(str, folders)), "IGC_ShaderDumpEnable": "1",
                "IGC_DumpToCustomDir": f"{work}/", "IGC_DisableLoopUnroll": "1"}
    run(files / "bin/ocloc", "compile", "-q", "-device", "dg2", "-file", source, "-out_dir", work, "-options",
        " ".join(options_for(source)), environment=os.environ | switches)
    found = {}
    for listing in sorted(work.glob("*.asm")):
        text = listing.read_text()
        # A forward jump also names where its lanes join again, so only the backward kinds keep their labels.
        lines = [label or (words if re.search(r"\b(jmpi|goto\.b|while)\b", words) else "other")
                 for label, words in re.findall(r"^(\w+:)|^([ (].*?[a-z].*?)//", text, re.MULTILINE)]
        found[re.findall(r"//\.kernel (\w+)", text)[0]] = measure(lines, "spill size" in text, text)
    return found


Compiler = Callable[[Path, Path, Path], dict[str, Measure]]
VENDORS: dict[str, Compiler] = {"NVIDIA sm_90": for_nvidia, "AMD gfx90a": for_amd, "Intel DG2": for_intel}


def compiled(compiler: Compiler, tools: Path, source: Path) -> dict[str, Measure]:
    with tempfile.TemporaryDirectory() as work:
        return compiler(tools, source, Path(work))


def cell(strict: Measure, relaxed: Measure, twin: Measure) -> str:
    counts = [each.loop if twin.loop else each.instructions for each in (strict, relaxed, twin)]
    notes = (" over" if twin.loop and relaxed.loop > MOST_RATIO * twin.loop else "") + (" spills" if relaxed.spills else "")
    return f"{counts[0]}, {counts[1]} / {counts[2]}{'' if twin.loop else ' in all'}{notes}"


# The sources that use more than portable OpenCL C, each with a vendor and the instruction that it must come to.
NATIVE = [
    ("nvidia_shuffle", "NVIDIA sm_90", r"SHFL\.IDX"),
    ("nvidia_add_global_float", "NVIDIA sm_90", r"(ATOMG|REDG?)\.E\.ADD\.F32"),
    ("nvidia_add_global_double", "NVIDIA sm_90", r"(ATOMG|REDG?)\.E\.ADD\.F64"),
    ("nvidia_aligned_load", "NVIDIA sm_90", r"LDG\.E\.128"),
    ("amd_shuffle", "AMD gfx90a", r"ds_bpermute_b32"),
    ("wide_loads", "AMD gfx90a", r"global_load_dwordx4"),
    ("halves", "AMD gfx90a", r"v_cvt_f16_f32"),
    ("intel_shuffle", "Intel DG2", r"r\[a0"),
    ("standard_shuffle", "Intel DG2", r"r\[a0"),
    ("standard_add_global_float", "Intel DG2", r"float atomic add"),
    ("wide_loads", "Intel DG2", r"read with xyzw"),
    ("halves", "Intel DG2", r":hf"),
]


def check_native(tools: Path, sources: Path) -> bool:
    print(f"\n| {'Source':25} | {'Vendor':12} | Instruction |\n| --- | --- | --- |")
    are_all_found = True
    for name, vendor, pattern in NATIVE:
        kernels = compiled(VENDORS[vendor], tools, sources / f"{name}.cl")
        found = re.search(pattern, kernels.get("sample", next(iter(kernels.values()))).text)
        are_all_found = are_all_found and found is not None
        print(f"| {name:25} | {vendor:12} | {found[0] if found else 'MISSING ' + pattern} |", flush=True)
    return are_all_found


def main() -> None:
    tools, sources = (Path(argument).resolve() for argument in sys.argv[1:3])
    twins = {vendor: compiled(compiler, tools, BASELINES / "kernels.cl") for vendor, compiler in VENDORS.items()}
    print("Instructions in a turn of the longest inner loop, or in all if there is none: strict, relaxed / hand-written")
    print(f"| {'Kernel':15}" + "".join(f" | {vendor:27}" for vendor in VENDORS) + " |\n|" + " --- |" * (len(VENDORS) + 1))
    for source in sorted(sources.glob("*.strict.cl")):
        name = source.name.split(".")[0]
        row = f"| {name:15}"
        for vendor, compiler in VENDORS.items():
            strict, relaxed = (next(iter(compiled(compiler, tools, sources / f"{name}.{kind}.cl").values()))
                               for kind in ("strict", "relaxed"))
            row += f" | {cell(strict, relaxed, twins[vendor][name]):27}"
        print(row + " |", flush=True)
    if not check_native(tools, sources / "native"):
        sys.exit("Some source did not come to its vendor's instruction.")


if __name__ == "__main__":
    main()

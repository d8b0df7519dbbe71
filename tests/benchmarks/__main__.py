"""`python -m tests.benchmarks [NAME…] [--full]`: each bench_NAME module's `rows(full)`, beside their targets."""

import argparse
import importlib
import platform
from pathlib import Path
from statistics import median

from llvmlite import binding

from djia_tui.runtime.blocks import threads

names = sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py"))
parser = argparse.ArgumentParser(description="Time djia-tui beside its peers.")
parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(names)}; all by default")
parser.add_argument("--full", action="store_true", help="also run the baselines that take many minutes")
parser.add_argument("--cases", action="store_true", help="print every case, not only the median and the worst")
arguments = parser.parse_args()


def report(rows):
    """One line for the cases of a comparison: the median times and ratio, then the worst case."""
    timed = [row for row in rows if row.peer is not None]
    name, ours, unit = rows[0].name, median(row.ours for row in timed or rows), rows[0].unit
    if not timed:
        return f"{name:44}{ours:8.3g} {unit:2}  {rows[0].peer_name}; {rows[0].detail}"
    worst = min(timed, key=lambda row: (row.met, row.ratio))
    target = "" if worst.target is None else f"{worst.target:.2g}×"
    missed = sum(not row.met for row in timed)
    words = [worst.peer_name, f"{missed} of {len(timed)} short" * bool(missed), worst.case, worst.detail]
    return (
        f"{name:44}{ours:8.3g} {unit:2}{median(row.peer for row in timed):8.3g} {unit:2}"
        f"{median(row.ratio for row in timed):7.2f}×{min(row.ratio for row in timed):7.2f}×{target:>7}"
        f"  {'SHORT' if missed else 'ok   '} {'; '.join(filter(None, words))}"
    )


features = binding.get_host_cpu_features()
width = next((bits for name, bits in (("avx512f", 512), ("avx2", 256)) if features.get(name)), 128)
print(f"{threads()} cores, {platform.machine()}, {width}-bit vectors, Python {platform.python_version()}")
print(f"Ratio = peer / ours\n\n{'':44}{'ours':>11}{'peer':>11}{'median':>8}{'worst':>8}{'target':>7}")
short = []
for module in arguments.names or names:
    groups = {}
    for row in importlib.import_module(f"{__package__}.bench_{module}").rows(arguments.full):
        groups.setdefault(row.name, []).append(row)
        if arguments.cases:
            print(" ", report([row]), flush=True)
    print(*map(report, groups.values()), sep="\n", flush=True)
    short += [name for name, rows in groups.items() if not all(row.peer is None or row.met for row in rows)]
print(f"\nShort of target: {'; '.join(short) or 'none'}")

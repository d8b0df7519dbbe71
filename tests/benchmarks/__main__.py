"""`python -m tests.benchmarks [NAME…] [--full]`: each bench_NAME module's `rows(full)`, beside their targets."""

import argparse
import importlib
import os
import platform
from pathlib import Path

names = sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py"))
parser = argparse.ArgumentParser(description="Time djia-tui beside its peers.")
parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(names)}; all by default")
parser.add_argument("--full", action="store_true", help="also run the baselines that take many minutes")
arguments = parser.parse_args()

print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}; ratio = peer / ours\n")
print(f"{'':40}{'ours':>11}{'peer':>11}{'ratio':>8}{'target':>8}")
short = []
for name in arguments.names or names:
    for row in importlib.import_module(f"{__package__}.bench_{name}").rows(arguments.full):
        if row.peer is None:
            print(f"{row.name:40}{row.ours:8.3g} {row.unit:2}  with --full, beside {row.peer_name}", flush=True)
            continue
        ratio = row.peer / row.ours
        met = row.equal_quality and ratio >= (row.target or 0)
        target = "" if row.target is None else f"{row.target:.2g}×"
        if not met:
            short.append(row.name)
        print(
            f"{row.name:40}{row.ours:8.3g} {row.unit:2}{row.peer:8.3g} {row.unit:2}{ratio:7.2f}×{target:>8}"
            f"  {'ok   ' if met else 'SHORT'} {row.peer_name}{'; ' * bool(row.detail)}{row.detail}",
            flush=True,
        )
print(f"\nShort of target: {', '.join(short) or 'none'}")

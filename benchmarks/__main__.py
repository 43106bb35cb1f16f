"""Run every benchmark, or those named: `python -m benchmarks reading proving`, or one part: `solving:duel`."""

import sys
import tempfile
from importlib import import_module
from pathlib import Path

NAMES = sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py"))

for word in sys.argv[1:] or NAMES:
    name, _, part = word.partition(":")
    if name not in NAMES:
        sys.exit(f"There is no benchmark {name}. There are: {', '.join(NAMES)}.")
    module = import_module(f"benchmarks.bench_{name}")
    parts = getattr(module, "PARTS", {})
    if part and part not in parts:
        sys.exit(f"{name} has no part {part}. It has: {', '.join(parts) or 'none'}.")
    print(f"\n## {word}\n", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        parts.get(part, module.main)(Path(scratch))

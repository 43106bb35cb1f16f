"""Run every benchmark, or those named: `python -m benchmarks reading proving`."""

import sys
import tempfile
from importlib import import_module
from pathlib import Path

NAMES = sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py"))

for name in sys.argv[1:] or NAMES:
    if name not in NAMES:
        sys.exit(f"There is no benchmark {name}. There are: {', '.join(NAMES)}.")
    print(f"\n## {name}\n", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        import_module(f"benchmarks.bench_{name}").main(Path(scratch))

"""Run the benchmarks: `python -m tests.benchmarks [NAME ...]`. Nothing else should be running."""

import argparse
import os
import subprocess
import sys
from pathlib import Path

HELPERS = {"__main__", "timing", "suites"}
NAMES = sorted({path.stem for path in Path(__file__).parent.glob("*.py")} - HELPERS)

os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("names", nargs="*", help=f"any of {', '.join(NAMES)}; all by default")
for name in parser.parse_args().names or NAMES:
    print(f"\n## {name}", flush=True)
    subprocess.run([sys.executable, "-m", f"tests.benchmarks.{name}"], check=True)

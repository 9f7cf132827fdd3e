"""python -m benchmarks [NAME...]"""

import os
import sys
from importlib import import_module
from pathlib import Path

NAMES = (
    "reading",
    "next_year",
    "marks",
    "quality",
    "typed",
    "signals",
    "mixing",
    "interests",
    "strength",
    "speed",
    "service",
    "days",
    "conference",
    "related",
    "published",
)

data = Path(os.environ.get("BIBSCOUT_TEST_DATA", ""))
chosen = sys.argv[1:] or list(NAMES)
if not (data / "exports").is_dir():
    sys.exit("Set BIBSCOUT_TEST_DATA to the folder of real data.")
if not set(chosen) <= set(NAMES):
    sys.exit(f"The benchmarks are: {', '.join(NAMES)}.")
for name in chosen:
    import_module(f"benchmarks.{name}").run(data.resolve())

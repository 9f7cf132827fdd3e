"""What runs at login: `bibscout serve`, with the settings in the file that is its argument."""

import json
import os
import sys
from pathlib import Path

from server.autostart.switch import LOG_NAME
from server.cli import main

os.environ.update(json.loads(Path(sys.argv[1]).read_text(encoding="utf-8")))
data_dir = Path(os.environ["BIBSCOUT_DATA_DIR"])
data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
# Without a console, Windows gives a process no streams at all.
with (data_dir / LOG_NAME).open("w", buffering=1, encoding="utf-8") as log:
    sys.stdout = sys.stderr = log
    try:
        main(["serve"])
    finally:
        sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__

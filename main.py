"""Start Q-Arcade from a checkout: `python main.py --help`."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent / "app"))

from qarcade.cli import main

if __name__ == "__main__":
    main()

"""Measurements of Q-Arcade. `python -m benchmarks --help` lists them."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "app"))

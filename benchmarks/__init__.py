"""Measurements of Q-Arcade, and the scripts that make its champions and its pictures."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "app"))

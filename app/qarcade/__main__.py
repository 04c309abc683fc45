"""`python -m qarcade` is the same as `qarcade`."""

from qarcade.cli import main

if __name__ == "__main__":
    main()

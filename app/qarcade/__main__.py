"""`python -m qarcade` is the same as `qarcade`, for when scripts are not on the PATH."""

from qarcade.cli import main

if __name__ == "__main__":
    main()

import sys

from .cli import main

if __name__ == "__main__":  # Not in the worker processes of `simulate`.
    sys.exit(main())

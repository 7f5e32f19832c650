"""`python -m hof_numba` is the `hof-numba` command."""

import sys

from ._cli import main

if __name__ == "__main__":
    sys.exit(main())

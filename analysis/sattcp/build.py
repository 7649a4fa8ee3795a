"""`python -m sattcp.build` compiles the models."""

import sys

from sattcp import moved
from sattcp.toolchain import build

__getattr__ = moved.names_of(build.__name__)

if __name__ == "__main__":
    build.main(sys.argv[1:])

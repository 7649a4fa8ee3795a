"""`python -m sattcp.build` compiles the models."""

import sys

from sattcp.toolchain import build

if __name__ == "__main__":
    build.main(sys.argv[1:])

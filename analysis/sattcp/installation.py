"""`python -m sattcp.installation` prints the Python that fits the installed OMNeT++."""

from sattcp import moved
from sattcp.toolchain import installation

__getattr__ = moved.names_of(installation.__name__)

if __name__ == "__main__":
    print(installation.python_for_scave())

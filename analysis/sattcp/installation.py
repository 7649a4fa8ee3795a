"""`python -m sattcp.installation` prints the Python that fits the installed OMNeT++."""

from sattcp.toolchain import installation

if __name__ == "__main__":
    print(installation.python_for_scave())

#!/bin/sh
# Builds libgentle against sattcp, INET and OMNeT++, wherever the sattcp command finds them.
set -e
cd "$(dirname "$0")"
inet="$(sattcp path inet)/src"
PATH="$(sattcp path omnetpp)/bin:$PATH"
opp_makemake -f --make-so -o gentle -P . -DINET_IMPORT \
    -I"$(sattcp path include)" -L"$(sattcp path library)" -lsattcp -I"$inet" -L"$inet" -lINET
make MODE=release

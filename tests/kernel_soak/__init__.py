"""Soaks Apogee's module and BPF program in a QEMU guest: `make soak-kernel`."""

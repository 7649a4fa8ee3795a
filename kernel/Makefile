# SPDX-License-Identifier: MIT OR GPL-2.0-only
# README.md says how to use what this builds. Nothing here loads anything.
KDIR ?= /lib/modules/$(shell uname -r)/build
BTF ?= /sys/kernel/btf/vmlinux
CLANG ?= clang
BPFTOOL ?= $(shell PATH="$$PATH:/usr/sbin" command -v bpftool || echo bpftool)
SOURCE_TREE ?= /usr/src

CORE := $(firstword $(wildcard core.h) ../src/cc/apogee/core.h)
VERSION := $(shell sed -n 's/^PACKAGE_VERSION=//p' dkms.conf)

.PHONY: module bpf dkms-source clean
.DELETE_ON_ERROR:

module:
	$(MAKE) -C "$(KDIR)" M="$(CURDIR)" modules

bpf: apogee.bpf.o

apogee.bpf.o: apogee.bpf.c glue.h $(CORE) vmlinux.h
	$(CLANG) -target bpf -mcpu=v3 -O2 -g -Wall $(BPF_CFLAGS) -I$(dir $(CORE)) -c $< -o $@

vmlinux.h:
	$(BPFTOOL) btf dump file "$(BTF)" format c >$@

dkms-source:
	install -D -m 644 -t "$(SOURCE_TREE)/apogee-$(VERSION)" \
		dkms.conf Kbuild Makefile tcp_apogee.c glue.h $(CORE) LICENSE

clean:
	rm -f *.o *.ko *.mod *.mod.c .*.o .*.cmd Module.symvers modules.order vmlinux.h

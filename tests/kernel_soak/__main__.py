import sys

import click
from sattcp.errors import SattcpError

from kernel_soak import guest


@click.command()
@click.argument("forms", nargs=-1, type=click.Choice(["module", "bpf"]))
@click.option("--rounds", default=4, help="Each has every trouble.")
@click.option("--size", default=2_000_000, help="The bytes of each download.")
@click.option("--connections", default=1000, help="The short ones of each round.")
def main(forms, rounds, size, connections):
    """Soaks these forms of Apogee in a guest, or both."""
    plan = f"measures\n{guest.troubles(rounds, size, connections)}"
    faults = []
    for form, seen in guest.run(dict.fromkeys(forms or ("module", "bpf"), plan)).items():
        print(form, guest.events(seen))
        for name, values in guest.scenes(seen).items():
            print(f"  {name}:", *(f"{int(v) / 1e6:.2f} s" for v in values if v.isdigit()))
        faults += [f"{form}: {fault}" for fault in guest.faults(seen)]
    print(*faults, f"{len(faults)} faults", sep="\n")
    sys.exit(bool(faults))


try:
    main()
except SattcpError as error:
    sys.exit(f"sattcp: {error}")

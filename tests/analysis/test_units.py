import pytest
from sattcp.quantities import units


@pytest.mark.parametrize(
    "text",
    [
        "8M",
        "8Mbps",
        "8 Mbit/s",
        "8mbps",
        "8 Mb/s",
        "8000k",
        "8e6",
        " 8 MBit/s ",
        "1MB/s",
        "0,008 Gbit/s",
        "8,000,000",
        "8Mbit",
    ],
)
def test_rates(text):
    assert units.rate(text) == pytest.approx(8e6)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("50MB", 50e6),
        ("50 M", 50e6),
        ("50mb", 50e6),
        ("64KiB", 65536),
        ("65535", 65535),
        ("1,5 kB", 1500),
        ("5 GB", 5e9),
        ("100 bytes", 100),
    ],
)
def test_sizes(text, expected):
    assert units.size(text) == expected


@pytest.mark.parametrize("text", ["700ms", "0.7s", "0,7 s", ".7 sec", "700 MS", "7e5us"])
def test_durations(text):
    assert units.duration(text) == pytest.approx(0.7)


@pytest.mark.parametrize("text", ["0.01", "1e-2", "1E-02", "1%", "1 %", "0,01", "0,010", "10^-2"])
def test_probabilities(text):
    assert units.probability(text) == pytest.approx(0.01)


@pytest.mark.parametrize(
    ("parse", "text", "cause"),
    [
        (units.rate, "-8M", "negative"),
        (units.rate, "8 MBPS", "bits or bytes"),
        (units.rate, "8MB", "bits or bytes"),
        (units.rate, "700ms", "not a unit of rate"),
        (units.rate, "1,544k", "comma"),
        (units.rate, "nan", "number"),
        (units.rate, "", "number"),
        (units.size, "50Mb", "bits or bytes"),
        (units.size, "50Mbit", "not a unit of size"),
        (units.size, "1e999", "too large"),
        (units.duration, "700", "no unit"),
        (units.duration, "5m", "not a unit of time"),
        (units.probability, "2", "at most 1"),
        (units.probability, "1e-6x", "does not belong"),
    ],
)
def test_refusals_name_the_cause(parse, text, cause):
    with pytest.raises(ValueError, match=cause):
        parse(text)

"""What the metrics and conditions are called, and the units in which people read them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from sattcp.measures import percentiles


@dataclass(frozen=True)
class Metric:
    label: str
    unit: str = ""
    scale: float = 1  # from the recorded unit to `unit`
    higher_is_better: bool = False

    @property
    def heading(self) -> str:
        return f"{self.label} ({self.unit})" if self.unit else self.label


_METRICS = {
    "download_time": Metric("Download time", "s"),
    "last_byte_time": Metric("Time to the last byte", "s"),
    "page_time": Metric("Page time", "s"),
    "completion_time": Metric("Completion time", "s"),
    "waiting_time": Metric("Time not playing", "s"),
    "startup_delay": Metric("Video start-up", "s"),
    "stalls": Metric("Stalls"),
    "stall_time": Metric("Time stalled", "s"),
    "ping_time": Metric("Ping time", "ms", 1e3),
    "unanswered_pings": Metric("Unanswered pings", "%", 100),
    "handshake_time": Metric("Handshake time", "s"),
    "slow_start_time": Metric("Slow start", "s"),
    "losses_after_rise": Metric("Losses after a rise of the RTT", "%", 100),
    "losses_after_two_rises": Metric("Losses after two rises", "%", 100),
    "goodput": Metric("Goodput", "kbit/s", 1e-3, True),
    "goodput_per_flow": Metric("Goodput per flow", "kbit/s", 1e-3, True),
    "shared_goodput": Metric("Goodput while all flows run", "kbit/s", 1e-3, True),
    "rival_goodput": Metric("Rivals' goodput", "kbit/s", 1e-3, True),
    "download_goodput": Metric("Downloads' goodput", "kbit/s", 1e-3, True),
    "web_goodput": Metric("Web goodput", "kbit/s", 1e-3, True),
    "video_goodput": Metric("Video goodput", "kbit/s", 1e-3, True),
    "short_flow_goodput": Metric("Short flows' goodput", "kbit/s", 1e-3, True),
    "upload_goodput": Metric("Upload goodput", "kbit/s", 1e-3, True),
    "link_rate": Metric("Link rate", "kbit/s", 1e-3, True),
    "tcp_throughput": Metric("TCP throughput", "kbit/s", 1e-3, True),
    "link_throughput": Metric("Link throughput", "kbit/s", 1e-3, True),
    "uplink_throughput": Metric("Uplink load", "kbit/s", 1e-3),
    "utilization": Metric("Utilization", "%", 100, True),
    "send_buffer_limited": Metric("Send-buffer limited", "%", 100),
    "receive_window_limited": Metric("Receive-window limited", "%", 100),
    "application_limited": Metric("Application limited", "%", 100),
    "delivered": Metric("Delivered", "MB", 1e-6, True),
    "retransmissions": Metric("Retransmissions"),
    "link_retransmissions": Metric("Link retransmissions"),
    "fast_recoveries": Metric("Fast recoveries"),
    "timeouts": Metric("Timeouts"),
    "spurious_timeouts": Metric("Spurious timeouts"),
    "discarded_segments": Metric("Segments beyond the window"),
    "queue_drops": Metric("Queue drops"),
    "uplink_queue_drops": Metric("Uplink queue drops"),
    "corrupted_packets": Metric("Corrupted packets"),
    "queueing_delay": Metric("Queueing delay", "ms", 1e3),
    "max_queueing_delay": Metric("Longest queueing delay", "ms", 1e3),
    "uplink_queueing_delay": Metric("Uplink queueing", "ms", 1e3),
    "max_uplink_queueing_delay": Metric("Longest uplink queueing", "ms", 1e3),
    "mean_rtt": Metric("Mean RTT", "ms", 1e3),
    "max_rtt": Metric("Longest RTT", "ms", 1e3),
    "jain_index": Metric("Jain's index", higher_is_better=True),
    "min_max_ratio": Metric("Max-min index", higher_is_better=True),
    "shared_jain_index": Metric("Jain's index while all flows run", higher_is_better=True),
    "shared_min_max_ratio": Metric("Max-min index while all flows run", higher_is_better=True),
    "proxy_buffer": Metric("Proxy buffer", "kB", 1e-3),
    "finished": Metric("Runs finished", "%", 100, True),
    "cwnd": Metric("cwnd", "kB", 1e-3),
    "rtt": Metric("RTT", "ms", 1e3),
    "queue_length": Metric("Queue", "packets"),
}

_CONDITIONS = {
    "ber": "Bit error rate",
    "bottleneck_mbps": "Bottleneck (Mbit/s)",
    "burst": "Mean burst (packets)",
    "outage_s": "Outage (s)",
    "elapsed_s": "Elapsed time (s)",
    "per": "Packet error rate",
    "sack": "SACK",
    "delayed_ack": "Delayed ACK",
    "file_kb": "File size (kB)",
    "file_mb": "File size (MB)",
    "rtt_ms": "RTT (ms)",
    "ssthresh": "ssthresh (segments)",
    "time": "Time (s)",
    "pep": "Gateway",
    "against": "Rival",
    "down": "Downlink rate",
    "up": "Uplink rate",
    "rtt": "RTT",
    "size": "File size",
    "buffer": "Buffer (packets)",
    "up_buffer": "Uplink buffer (packets)",
    "short_flows": "Short flows per second",
    "web": "Web users",
    "video": "Videos",
}
# For each base unit: the units to show it in, from the largest, and how many of them make one.
_SHOWN_IN = {
    "s": (("s", 1), ("ms", 1e3)),
    "bps": (("Mbit/s", 1e-6), ("kbit/s", 1e-3)),
    "B": (("MB", 1e-6), ("kB", 1e-3), ("B", 1)),
}
# What a run is judged by: the first of these that it has.
LEADING = ("download_time", "page_time", "completion_time", "waiting_time", "goodput")
_WORST = "worst_"


def metric(name: str, unit: str = "") -> Metric:
    """`unit` is the recorded one, which a metric that is not ours is shown in."""
    if name in _METRICS:
        return _METRICS[name]
    if (tail := percentiles.parts(name)) and tail[0] in _METRICS:
        whole = _METRICS[tail[0]]
        return replace(whole, label=f"{whole.label}, p{tail[1]}")
    if name.startswith(_WORST) and (each := _METRICS.get(name.removeprefix(_WORST))):
        return replace(each, label=f"{each.label}, worst household")
    return Metric(_from_name(name), "" if unit in ("count", "ratio") else unit)


def is_ours(name: str) -> bool:
    tail = percentiles.parts(name)
    return (tail[0] if tail else name.removeprefix(_WORST)) in _METRICS


def condition_label(name: str) -> str:
    return _CONDITIONS.get(name) or _from_name(name)


def condition(name: str, unit: str = "", values: Iterable[float] = ()) -> Metric:
    """A swept value, which is in the base `unit`, in the unit that suits its `values`."""
    if name in ("buffer", "up_buffer") and not values:  # such as 1bdp or 100ms
        return Metric(condition_label(name).removesuffix(" (packets)"))
    if unit not in _SHOWN_IN:
        return Metric(condition_label(name))
    largest = max(values, default=0)
    choices = _SHOWN_IN[unit][1:] if name == "rtt" else _SHOWN_IN[unit]
    shown, scale = next((each for each in choices if largest * each[1] >= 1), choices[-1])
    return Metric(condition_label(name), shown, scale)


def in_display_order(names: list[str]) -> list[str]:
    known = [name for name in _METRICS if name in names]
    return known + [name for name in names if name not in _METRICS]


def _from_name(name: str) -> str:
    is_plain = "." not in name and name == name.lower()
    return name.replace("_", " ").strip().capitalize() if is_plain else name


def in_a_sentence(label: str) -> str:
    keeps_capital = label[1:2].isupper() or label.startswith("Jain")
    return label if keeps_capital else label[:1].lower() + label[1:]

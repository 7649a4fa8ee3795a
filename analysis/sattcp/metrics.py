"""What the metrics and conditions are called, and the units in which people read them."""

from dataclasses import dataclass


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
    "page_time": Metric("Page time", "s"),
    "handshake_time": Metric("Handshake time", "s"),
    "goodput": Metric("Goodput", "kbit/s", 1e-3, True),
    "goodput_per_flow": Metric("Goodput per flow", "kbit/s", 1e-3, True),
    "shared_goodput": Metric("Goodput while all flows run", "kbit/s", 1e-3, True),
    "upload_goodput": Metric("Upload goodput", "kbit/s", 1e-3, True),
    "link_rate": Metric("Link rate", "kbit/s", 1e-3, True),
    "tcp_throughput": Metric("TCP throughput", "kbit/s", 1e-3, True),
    "link_throughput": Metric("Link throughput", "kbit/s", 1e-3, True),
    "utilization": Metric("Utilization", "%", 100, True),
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
    "time": "Time (s)",
}


def metric(name: str) -> Metric:
    return _METRICS.get(name) or Metric(_from_name(name))


def condition_label(name: str) -> str:
    return _CONDITIONS.get(name) or _from_name(name)


def in_display_order(names: list[str]) -> list[str]:
    known = [name for name in _METRICS if name in names]
    return known + [name for name in names if name not in _METRICS]


def _from_name(name: str) -> str:
    return name if "." in name else name.replace("_", " ").capitalize()

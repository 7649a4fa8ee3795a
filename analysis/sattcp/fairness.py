"""How evenly flows share a link."""

from collections.abc import Iterable

import numpy as np
import pandas as pd


def jain_index(rates: Iterable[float]) -> float:
    """From 1/n, where one flow has everything, to 1 (thesis equation 7.4)."""
    values = np.fromiter(rates, float)
    if not values.any():
        return np.nan
    return float(values.sum() ** 2 / (len(values) * (values**2).sum()))


def min_max_ratio(rates: Iterable[float]) -> float:
    """The thesis's max-min index (equation 7.5)."""
    values = np.fromiter(rates, float)
    return float(values.min() / values.max()) if values.any() else np.nan


def indices_by_run(scalars: pd.DataFrame) -> pd.DataFrame:
    """Both indices of each run with several flows, for both measures of a flow's rate."""
    rows = []
    for prefix in ("", "shared_"):
        rates = scalars[scalars["flow"].notna() & (scalars["metric"] == f"{prefix}goodput")]
        for run, values in rates.groupby("runID")["value"]:
            if len(values) > 1 and values.any():
                rows.append((run, f"{prefix}jain_index", jain_index(values), "ratio"))
                rows.append((run, f"{prefix}min_max_ratio", min_max_ratio(values), "ratio"))
    return pd.DataFrame(rows, columns=["runID", "metric", "value", "unit"]).astype({"value": float})

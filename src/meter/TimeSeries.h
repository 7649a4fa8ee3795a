#pragma once

#include <utility>
#include <vector>

#include "meter/MeterHost.h"

namespace sattcp {

/// Series that all take a value at the same moments.
class TimeSeries {
  public:
    explicit TimeSeries(MeterHost& simulator) : simulator(simulator) {}

    void addLevel(const std::string& name, const char *unit, std::function<double()> level)
    {
        series.push_back({simulator.addSeries(name, unit), std::move(level)});
    }

    /// Records how much `total` has grown since the last sample, times `scale`.
    void addGrowth(const std::string& name, const char *unit, double scale,
                   const std::function<double()>& total)
    {
        addLevel(name, unit, [total, scale, last = 0.0]() mutable {
            const double now = total();
            return (now - std::exchange(last, now)) * scale;
        });
    }

    void sample()
    {
        for (Series& each : series)
            each.record(each.read());
    }

  private:
    struct Series {
        MeterHost::Series record;
        std::function<double()> read;
    };

    MeterHost& simulator;
    std::vector<Series> series;
};

} // namespace sattcp

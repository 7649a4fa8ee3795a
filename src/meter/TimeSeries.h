#pragma once

#include <functional>
#include <list>
#include <string>
#include <utility>

#include <omnetpp.h>

namespace sattcp {

/// Output vectors that all take a value at the same moments.
class TimeSeries {
  public:
    void addLevel(const std::string& name, const char *unit, std::function<double()> level)
    {
        Series& added = series.emplace_back();
        added.vector.setName(name.c_str());
        added.vector.setUnit(unit);
        added.read = std::move(level);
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
            each.vector.record(each.read());
    }

  private:
    struct Series {
        omnetpp::cOutVector vector;
        std::function<double()> read;
    };

    std::list<Series> series;
};

} // namespace sattcp

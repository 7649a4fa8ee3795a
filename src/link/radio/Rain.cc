#include "link/radio/Rain.h"

#include <cmath>

namespace sattcp {
namespace {

constexpr double FILTER_RATE = 2e-4; // beta, per second

} // namespace

Rain::Rain(const Parameters& schedule) : climate(schedule), noise(schedule.drawBits())
{
    const double rarity = schedule.within("rainAtStart", 0, 1);
    filtered = rarity > 0 ? exceededWith(rarity) : gaussian();
}

double Rain::at(Time time)
{
    const auto second = static_cast<std::size_t>(time.milliseconds() / 1000);
    while (bySecond.size() <= second) {
        bySecond.push_back(static_cast<float>(climate.attenuation(filtered)));
        const double memory = std::exp(-FILTER_RATE);
        filtered = memory * filtered + std::sqrt(1 - memory * memory) * gaussian();
    }
    return bySecond[second];
}

// Box and Muller's. The standard's distribution differs from one library to another.
double Rain::gaussian()
{
    const double radius = std::sqrt(-2 * std::log(noise.next()));
    return radius * std::cos(2 * M_PI * noise.next());
}

} // namespace sattcp

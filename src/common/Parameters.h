#pragma once

#include <limits>

#include <omnetpp.h>

namespace sattcp {

constexpr double NO_LIMIT = std::numeric_limits<double>::infinity();
/// As a lower limit, it admits every positive value that a simulation can tell from zero.
constexpr double ABOVE_ZERO = 1e-12;

/// The value of a numeric NED parameter, which must lie between the limits or on one of them.
inline double checkedPar(const omnetpp::cComponent *owner, const char *name, double low,
                         double high = NO_LIMIT)
{
    const omnetpp::cPar& parameter = owner->par(name);
    const double value = parameter.getType() == omnetpp::cPar::INT
                             ? static_cast<double>(parameter.intValue())
                             : parameter.doubleValue();
    if (value >= low && value <= high)
        return value;
    std::string allowed = low == ABOVE_ZERO ? "above 0" : omnetpp::opp_stringf("at least %g", low);
    if (high != NO_LIMIT)
        allowed += omnetpp::opp_stringf(" and at most %.15g", high);
    throw omnetpp::cRuntimeError("%s is %g, but must be %s", parameter.getFullPath().c_str(), value,
                                 allowed.c_str());
}

inline int checkedIntPar(const omnetpp::cComponent *owner, const char *name, int low,
                         int high = std::numeric_limits<int>::max())
{
    return static_cast<int>(checkedPar(owner, name, low, high));
}

} // namespace sattcp

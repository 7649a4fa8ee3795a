#pragma once

#include <array>

#include "link/radio/Coding.h"

namespace sattcp {

/// ETSI EN 302 307-1, table 13: normal frames without pilots. At its threshold a mode loses one
/// packet in 10^7, and its errors rise so steeply below that it is taken to lose all.
class DvbS2 final : public Coding {
  public:
    Mode modeFor(double snr) const override
    {
        Mode best = MODES.front();
        for (const Mode& mode : MODES) {
            if (decodes(mode, snr) && mode.bitsPerSymbol > best.bitsPerSymbol)
                best = mode;
        }
        return best;
    }
    bool decodes(const Mode& mode, double snr) const override { return snr >= mode.threshold; }

  private:
    // QPSK 1/4 to 9/10, 8PSK 3/5 to 9/10, 16APSK 2/3 to 9/10, and 32APSK 3/4 to 9/10.
    static constexpr std::array<Mode, 28> MODES{{
        {0.490243, -2.35}, {0.656448, -1.24}, {0.789412, -0.30}, {0.988858, 1.00},
        {1.188304, 2.23},  {1.322253, 3.10},  {1.487473, 4.03},  {1.587196, 4.68},
        {1.654663, 5.18},  {1.766451, 6.20},  {1.788612, 6.42},  {1.779991, 5.50},
        {1.980636, 6.62},  {2.228124, 7.91},  {2.478562, 9.35},  {2.646012, 10.69},
        {2.679207, 10.98}, {2.637201, 8.97},  {2.966728, 10.21}, {3.165623, 11.03},
        {3.300184, 11.61}, {3.523143, 12.89}, {3.567342, 13.13}, {3.703295, 12.73},
        {3.951571, 13.64}, {4.119540, 14.28}, {4.397854, 15.69}, {4.453027, 16.05},
    }};
};

} // namespace sattcp

#pragma once

namespace sattcp {

/// The modulations and codes of a carrier: what each carries, and what signal it needs.
class Coding {
  public:
    struct Mode {
        double bitsPerSymbol;
        double threshold; ///< Es/N0, in dB
    };

    virtual ~Coding() = default;

    /// The fastest that works at this ratio, or else the sturdiest.
    virtual Mode modeFor(double snr) const = 0;
    virtual bool decodes(const Mode& mode, double snr) const = 0;
};

} // namespace sattcp

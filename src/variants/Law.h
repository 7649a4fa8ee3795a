#pragma once

#include <sstream>

#include "base/Parameters.h"
#include "base/Registry.h"
#include "cc/ModelBasedControl.h"

namespace sattcp {

/// A key and value of a variant's entry in SatTcp.ned.
using Trait = std::pair<const char *, const char *>;

constexpr Trait WITHOUT_SACK{"withoutSack", "true"}; ///< whatever sackSupport says
constexpr Trait WITHOUT_FAST_RECOVERY{"withoutFastRecovery", "true"};
constexpr Trait MODEL_BASED{"modelBased", "true"};
constexpr Trait OWN_START{"ownStart", "true"};   ///< the options of slow start do not reach it
constexpr Trait OWN_REPAIR{"ownRepair", "true"}; ///< nor do those that detect losses
constexpr Trait TCP_ONLY{"tcpOnly", "true"};     ///< it has rules of cc/Rules.h that QUIC lacks
constexpr Trait AGREED_RATE{"agreedRate", "true"};
constexpr Trait UNCONTROLLED{"uncontrolled", "true"}; ///< it has no congestion control
constexpr Trait RESUMES{"resumes", "true"};           ///< its own start has Careful Resume
/// It is built around +handover-signal.
constexpr Trait HEARS_HANDOVERS{"hearsHandovers", "true"};

/// The variant over which improvements are taken.
constexpr Trait baseline(const char *variant)
{
    return {"baseline", variant};
}

/// How a variant that comes with sattcp is listed. One of `--law` needs none of this.
struct Listing {
    /// Among the variants. It also picks the colour in figures, so a new variant takes the next.
    int place = 0;
    /// Its TcpAlgorithm class in OMNeT++, in the namespace sattcp.
    const char *className = "";
    const char *summary = "";
    std::vector<Trait> traits{};
};

/// A default that differs between the hosts that follow the papers and those that follow Linux.
inline Default orOnLinux(double usual, double onLinux)
{
    std::ostringstream text;
    text.precision(15);
    text << "likeLinux ? " << onLinux << " : " << usual;
    return Default::expression(text.str().c_str());
}

struct LawKind {
    static constexpr const char *KIND = "variant";
    using Factory = std::unique_ptr<CongestionControl> (*)(const Parameters& tcp);
};

/// A congestion control in the registry. One without a name is a class but no variant.
class LawEntry : public Entry<LawKind> {
  public:
    LawEntry(const char *name, const char *label, std::vector<Parameter> parameters,
             const Listing& listing, LawKind::Factory make)
        : Entry({name, label, listing.summary, std::move(parameters), propertiesOf(listing),
                 listing.place},
                make),
          className(listing.className), offersSack(properties.count(WITHOUT_SACK.first) == 0)
    {
    }

    static std::map<std::string, const LawEntry *> byClassName()
    {
        std::map<std::string, const LawEntry *> entries;
        for (const Entry *each : all()) {
            const auto *entry = static_cast<const LawEntry *>(each);
            entries[entry->className] = entry;
        }
        return entries;
    }

    const char *const className;
    const bool offersSack;

  private:
    static std::map<std::string, std::string> propertiesOf(const Listing& listing)
    {
        std::map<std::string, std::string> keys(listing.traits.begin(), listing.traits.end());
        keys["class"] = listing.className;
        return keys;
    }
};

/// A static instance makes a congestion control a variant, in sattcp or in a file for `--law`.
/// Each connection gets what `make` returns: by default a `Control`, which is constructed from the
/// Parameters of the TCP if it takes them.
template <typename Control = CongestionControl> struct Law : LawEntry {
    Law(const char *name, const char *label, std::vector<Parameter> parameters = {},
        const Listing& listing = {}, LawKind::Factory make = makeControl)
        : LawEntry(name, label, std::move(parameters), listing, make)
    {
    }

    static std::unique_ptr<CongestionControl> makeControl([[maybe_unused]] const Parameters& tcp)
    {
        if constexpr (std::is_constructible_v<Control, const Parameters&>)
            return makeController<Control>(tcp);
        else
            return makeController<Control>();
    }
};

} // namespace sattcp

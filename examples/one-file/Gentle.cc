// sattcp compare gentle sack --law Gentle.cc --per 0.1% --sweep gentleBackOff=0.1,0.25

#include "variants/Law.h"

namespace {

/// RFC 5681, but a loss costs less than half the window.
class Gentle : public sattcp::CongestionControl {
  public:
    explicit Gentle(const sattcp::Parameters& tcp) : backOff(tcp.within("gentleBackOff", 0, 1)) {}

    double thresholdAfterLoss(const sattcp::Flow& flow) override
    {
        return (1 - backOff) * usedWindow(flow);
    }

    void onLoss(sattcp::Flow& flow) override
    {
        ++cuts;
        CongestionControl::onLoss(flow);
    }

    void report(sattcp::StateSink& sink) const override { sink.add("cuts", cuts); }

  private:
    double backOff;
    int cuts = 0;
};

const sattcp::Law<Gentle> GENTLE("gentle", "Gentle", {{"gentleBackOff", 0.25}});

} // namespace

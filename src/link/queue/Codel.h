#pragma once

#include <optional>

#include "link/queue/QueueDiscipline.h"

namespace sattcp {

/// CoDel's control of one line of packets (RFC 8289 §5).
class CodelControl {
  public:
    explicit CodelControl(const Parameters& parameters);

    /// `otherBytes` wait for the same link in other lines (§4.4).
    Waiting dequeue(PacketLine& line, std::int64_t otherBytes, Time now,
                    const QueueDiscipline::Discard& discard);

  private:
    bool isOverdue(const Waiting& packet, std::int64_t backlog, Time now);
    Time spacing() const { return Time::fromSeconds(interval.seconds() / std::sqrt(count)); }

    Time target;
    Time interval;
    std::optional<Time> aboveUntil;
    Time nextDrop;
    int count = 0;
    int lastCount = 0;
    bool isDropping = false;
};

class Codel final : public SingleLine {
  public:
    explicit Codel(const Parameters& parameters) : control(parameters) {}

    Waiting dequeue(Time now) override { return control.dequeue(line, 0, now, discard); }

  private:
    CodelControl control;
};

} // namespace sattcp

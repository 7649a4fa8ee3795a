#include "tcp/SegmentOptions.h"

namespace sattcp {

using namespace inet::tcp;
using omnetpp::check_and_cast;

namespace {

void appendAligned(TcpHeader& header, TcpOption *option)
{
    header.appendHeaderOption(new TcpOptionNop());
    header.appendHeaderOption(new TcpOptionNop());
    header.appendHeaderOption(option);
    header.setHeaderLength(header.getHeaderLength() + inet::B(2 + option->getLength()));
    header.setChunkLength(header.getHeaderLength());
}

} // namespace

SegmentOptions SegmentOptions::read(const TcpHeader& header, std::uint32_t origin, Offset near)
{
    SegmentOptions options;
    for (std::size_t i = 0; i < header.getHeaderOptionArraySize(); ++i) {
        const TcpOption *option = header.getHeaderOption(i);
        if (option->getKind() == TCPOPTION_TIMESTAMP) {
            const auto *stamps = check_and_cast<const TcpOptionTimestamp *>(option);
            options.timestamps = {stamps->getSenderTimestamp(), stamps->getEchoedTimestamp()};
        }
        else if (option->getKind() == TCPOPTION_SACK) {
            const auto *sack = check_and_cast<const TcpOptionSack *>(option);
            for (std::size_t k = 0; k < sack->getSackItemArraySize(); ++k)
                options.sacks.add({unwrap(sack->getSackItem(k).getStart(), origin, near),
                                   unwrap(sack->getSackItem(k).getEnd(), origin, near)});
        }
    }
    return options;
}

void SegmentOptions::write(TcpHeader& header, std::uint32_t origin) const
{
    if (timestamps) {
        auto *option = new TcpOptionTimestamp();
        option->setSenderTimestamp(timestamps->value);
        option->setEchoedTimestamp(timestamps->echo);
        appendAligned(header, option);
    }
    if (sacks.size() > 0) {
        auto *option = new TcpOptionSack();
        option->setLength(2 + 8 * sacks.size());
        option->setSackItemArraySize(sacks.size());
        std::size_t index = 0;
        for (const Range& block : sacks) {
            SackItem& item = option->getSackItemForUpdate(index++);
            item.setStart(wrap(block.begin, origin));
            item.setEnd(wrap(block.end, origin));
        }
        appendAligned(header, option);
    }
}

} // namespace sattcp

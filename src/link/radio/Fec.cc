#include "link/radio/Fec.h"

#include <algorithm>
#include <cmath>

namespace sattcp {
namespace {

constexpr int CODEWORD = 255;
constexpr int LEAST_DATA = 63;

// The log of the chance, per data byte, that a codeword has no more errors than it can correct.
double logSurvivalPerByte(int dataBytes, double errorRate)
{
    if (errorRate > 0.9) // hopeless, and the first term would underflow
        return -HUGE_VAL;
    const int correctable = (CODEWORD - dataBytes) / 2;
    double term = std::pow(1 - errorRate, CODEWORD);
    double failure = 0;
    for (int errors = 1; errors <= CODEWORD; ++errors) {
        term *= (CODEWORD - errors + 1.0) / errors * errorRate / (1 - errorRate);
        failure += errors > correctable ? term : 0;
    }
    return std::log1p(-std::min(failure, 1.0)) / dataBytes;
}

} // namespace

Fec::Fec(double codeRate, bool adapts)
    : adapts(adapts), choices{{Time(), static_cast<int>(std::lround(codeRate * CODEWORD))}}
{
}

double Fec::encode(Time now)
{
    while (choices.size() > 1 && choices[1].from <= now)
        choices.pop_front();
    inFlight.push_back(choices.front().dataBytes);
    return static_cast<double>(inFlight.back()) / CODEWORD;
}

double Fec::survival(double bytes, double byteErrorRate)
{
    const int dataBytes = inFlight.front();
    inFlight.pop_front();
    if (dataBytes != knownDataBytes || byteErrorRate != knownErrorRate) {
        knownDataBytes = dataBytes;
        knownErrorRate = byteErrorRate;
        knownLogSurvival = logSurvivalPerByte(dataBytes, byteErrorRate);
    }
    return std::exp(bytes * knownLogSurvival);
}

// The survey's adaptive FEC: the code that maximizes the lesser of what the link then carries, and
// what standard TCP reaches at the remaining loss rate p, a window of sqrt(3 / 2p).
void Fec::adapt(double byteErrorRate, double pathFrames, Time knownAt)
{
    if (!adapts || byteErrorRate == adaptedTo)
        return;
    adaptedTo = byteErrorRate;
    Choice best{knownAt, choices.back().dataBytes}; // it stays where no code is of any use
    double bestShare = 1e-3;
    for (int dataBytes = CODEWORD; dataBytes >= LEAST_DATA && dataBytes > bestShare * CODEWORD;
         dataBytes -= 2) {
        const double loss =
            -std::expm1(FULL_FRAME_BYTES * logSurvivalPerByte(dataBytes, byteErrorRate));
        const double carried = static_cast<double>(dataBytes) / CODEWORD;
        const double reached = loss > 0 ? std::sqrt(1.5 / loss) / pathFrames : carried;
        if (const double share = std::min(carried, reached) * (1 - loss); share > bestShare) {
            bestShare = share;
            best.dataBytes = dataBytes;
        }
    }
    choices.push_back(best);
}

} // namespace sattcp

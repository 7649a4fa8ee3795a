#include <set>
#include <vector>

#include "ApogeeSteps.h"

namespace sattcp::apogee_rig {
namespace {

TEST(ApogeeArithmetic, RootsAreRoundedDown)
{
    for (ap_u64 root = 1; root < 1 << 20; root += 1 + root / 7) {
        EXPECT_EQ(ap_root(root * root, 0), root);
        EXPECT_EQ(ap_root(root * root - 1, 0), root - 1);
        EXPECT_EQ(ap_root(root * root * root, 1), root);
        EXPECT_EQ(ap_root(root * root * root - 1, 1), root - 1);
        const ap_u64 value = 1'000'003 * root;
        EXPECT_EQ(ap_root(value, 0), static_cast<ap_u64>(std::sqrt(value)));
        EXPECT_EQ(ap_root(value, 1), static_cast<ap_u64>(std::cbrt(value)));
    }
    EXPECT_EQ(ap_root(1ULL << 62, 0), (1U << 20) - 1);
}

TEST(ApogeeArithmetic, RatesAndWindowsConvertAndSaturate)
{
    apogee ap{};
    ap.mss = 1250;
    EXPECT_EQ(ap_rate(&ap, 600, 600'000), 10'000'000U / 8);
    EXPECT_EQ(ap_segments(&ap, 10'000'000 / 8, 600'000), 600U);
    EXPECT_EQ(ap_rate(&ap, AP_NONE, 0), AP_MOST_RATE);
    EXPECT_EQ(ap_segments(&ap, AP_MOST_RATE, AP_MOST_RTT), AP_MOST_WINDOW);
}

TEST(ApogeeArithmetic, TotalsThatWrapChangeNothing)
{
    const auto windows = [](ap_u32 firstCount) {
        Loop loop({LINK, RTT, 30}, firstCount);
        loop.link.errorRate = 0.01;
        std::vector<ap_u32> all;
        while (all.size() < 400) {
            loop.run(RTT / 10);
            all.push_back(loop.ap.cwnd);
        }
        return all;
    };
    const auto plain = windows(0);
    for (ap_u32 left = 1; left < 12'000; left += 1 + left / 2)
        EXPECT_EQ(windows(0 - left), plain) << left;
}

// A division by zero here would crash a kernel.
TEST(ApogeeFuzz, NoEventsBreakItsBounds)
{
    std::mt19937_64 random(28);
    const auto oneIn = [&](ap_u64 count) { return random() % count == 0; };
    const auto upTo = [&](ap_u64 most) { // every magnitude is as likely, and so are the ends
        const double share = static_cast<double>(random() % 1200) / 1000 - 0.1;
        const double value = std::pow(static_cast<double>(most), std::clamp(share, 0.0, 1.0));
        return std::min(static_cast<ap_u64>(value), most);
    };
    std::set<ap_u32> modes;
    for (int connection = 0; connection < 1000; ++connection) {
        const ap_u64 mostCount = upTo(AP_NONE), usualRtt = upTo(AP_NONE / 2);
        const ap_u64 calm = upTo(1000); // the events for each wild one
        apogee ap{};
        apogee_ack ack{};
        ack.now_us = upTo(1ULL << 60);
        ack.mss = 47 + upTo(65'000 - 47);
        apogee_init(&ap, ack.now_us, ack.mss, oneIn(4) ? 0 : usualRtt, upTo(10'000));
        for (int event = 0; event < 400; ++event) {
            ack.now_us += upTo(oneIn(calm) ? 1ULL << 40 : usualRtt) - 1;
            ack.mss = oneIn(50) ? 47 + upTo(65'000 - 47) : ack.mss;
            ack.acked = oneIn(10) ? 0 : upTo(mostCount);
            ack.delivered += ack.acked;
            ack.lost += oneIn(calm) ? upTo(mostCount) : 0;
            ack.in_flight = upTo(mostCount) - 1;
            ack.rtt_us = oneIn(calm) ? upTo(AP_NONE) - 1 : usualRtt + upTo(usualRtt) - 1;
            ack.prior_delivered = ack.delivered - ack.acked - (upTo(mostCount) - 1);
            ack.interval_us = oneIn(calm) ? upTo(AP_NONE) - 1 : ack.rtt_us;
            ack.is_app_limited = oneIn(8) ? 1 : 0;
            ack.is_peer_limited = oneIn(8) ? 1 : 0;
            switch (random() % (4 + 4 * calm)) {
            case 0:
                apogee_on_mark(&ap);
                break;
            case 1:
                apogee_on_timeout(&ap);
                break;
            case 2:
                apogee_on_undo(&ap);
                break;
            case 3:
                apogee_on_restart(&ap, ack.now_us);
                break;
            default:
                apogee_on_ack(&ap, &ack);
            }
            if (ap.wants_path != 0) {
                ap.path = {ack.now_us - upTo(2 * AP_PATH_LIFETIME),
                           static_cast<ap_u32>(upTo(AP_MOST_WINDOW)),
                           static_cast<ap_u32>(upTo(AP_MOST_RTT))};
                apogee_resume(&ap);
            }
            modes.insert(ap.mode);
            const auto where = [&] { return ::testing::Message() << connection << ", " << event; };
            ASSERT_GE(ap.cwnd, 1U) << where();
            ASSERT_LE(ap.cwnd, std::max(6 * mostCount, AP_MOST_WINDOW + 3ULL)) << where();
            ASSERT_GE(ap.pacing_rate, 1U) << where();
            ASSERT_LE(ap.pacing_rate, 2 * AP_MOST_RATE) << where();
            ASSERT_LE(ap.rate, 3 * AP_MOST_RATE) << where();
            ASSERT_GE(ap.delay.base, 1U) << where();
            ASSERT_GE(ap.delay.floor, ap.delay.base) << where();
            ASSERT_LE(ap.delay.floor, AP_MOST_RTT) << where();
            ASSERT_LE(ap.loss.error_ppm, AP_MOST_ERRORS * 1000U) << where();
        }
    }
    EXPECT_EQ(modes.size(), 4U);
}

} // namespace
} // namespace sattcp::apogee_rig

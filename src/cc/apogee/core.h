// SPDX-License-Identifier: MIT OR GPL-2.0-only
//
// Apogee's rules, which docs/apogee.md explains. The simulators, the kernel module and the BPF
// program all compile this file. It needs no library, and divides only unsigned integers.
// Rates are in bytes of payload per second, times in microseconds, and windows in segments.

#ifndef SATTCP_APOGEE_CORE_H
#define SATTCP_APOGEE_CORE_H

typedef unsigned int ap_u32;
typedef unsigned long long ap_u64;

/// The constants that were chosen by trial. One that is "of" or "over" something is in thousandths.
enum {
    AP_HEADROOM = 250, ///< over a measured rate or window, wherever that sets a limit
    AP_SLICE = 250,    ///< of the RTT: the shortest time over which the least RTT is taken
    AP_SETTLING = 5,   ///< the rounds, slices or drains for which a state must last to be believed

    AP_START_GROWTH = 2000, ///< of the window: what a round adds, while the queue is empty
    AP_TRAIN = 167,         ///< of the RTT: the time in which the start sends a round's window
    AP_PRESS = 150,         ///< over the rate at which a bottleneck has spread a train
    AP_FLAT_ROUNDS = 3,     ///< in which the rate has not grown, to end the start

    AP_QUEUE = 40,         ///< of the RTT: the plain allowance
    AP_LEAST_QUEUE = 4000, ///< the least plain allowance, in microseconds
    AP_SMALL_QUEUE = 300,  ///< of the RTT over the root of the window: a further allowance
    AP_EMPTY = 500,        ///< of the allowance: a shorter queue counts as none
    AP_EMPTY_BUNCH = 200,  ///< of the longest bunch: so much more does too
    AP_PATIENCE = 500,     ///< of a queue that no drain has removed: so much more is borne
    AP_LEVEL = 300,        ///< of the plain allowance: RTTs this close count as the same

    AP_BUNCH_GAIN = 1400, ///< over the flow's rate: ACKs that come faster are a bunch
    AP_FIRST_BUNCH = 120, ///< of the RTT: the most that is believed of a first bunch
    AP_USUAL = 1000,      ///< over the usual bunch: any more is wander
    AP_NOISE_MEMORY = 64, ///< in slices
    AP_NOISE_SECONDS = 8, ///< the longest that this memory may be
    AP_ROUGH = 35,        ///< of the RTT: a path with such bunches may have grants
    AP_DOUBT = 2500,      ///< of the wander over the RTT: by so much a rate may be misjudged

    AP_FIRST_STEP = 250,    ///< of a segment per RTT
    AP_MOST_FIRST_STEP = 5, ///< of the rate
    AP_STEP_GROWTH = 120,   ///< of the step, in each slice
    AP_MOST_STEP = 60,      ///< of the rate
    AP_SHARED_STEP = 220,   ///< of the root of the window per RTT: the step on a shared link
    AP_REGAIN = 20,         ///< of what the link has lately lost of its rate: a first step
    AP_LEAD = 500,          ///< over the delivered rate: where a rise stops

    AP_DRAIN = 1700,    ///< of the queue: what a drain takes out of the flight
    AP_DEEPEST = 200,   ///< of the link: the most that a drain, or giving way, leaves unused
    AP_YIELD = 20,      ///< of the rate, after a drain that has worked
    AP_GIVE_WAY = 2000, ///< of the rate that others have taken in a cycle

    AP_MOST_ERRORS = 60,  ///< of the segments
    AP_ERROR_MEMORY = 32, ///< in windows
    AP_QUEUE_MEMORY = 32, ///< in slices
    AP_ENOUGH_SEEN = 500, ///< segments, until which one error is presumed
    AP_EXCESS = 500,      ///< over the error rate: less is no evidence of congestion
    AP_PROOF = 1500,      ///< of a loss: the unit of the evidence that proves congestion
    AP_SLACK = 2,         ///< the further losses that it takes without a queue
    AP_OUTAGE = 50,       ///< of the window: so many losses in a row are an outage
};

#define AP_SECOND 1000000ULL
#define AP_MILLION 1000000ULL
#define AP_NONE 0xffffffffU
#define AP_INITIAL_WINDOW 10 // RFC 6928
#define AP_DUPLICATES 3      // the later segments that reveal a loss (RFC 5681 §3.2)
#define AP_FIRST_SEEN (3000 / AP_MOST_ERRORS) // one presumed error is then a third of the most
#define AP_CUBIC_CUT 300                      // 1 - β of RFC 9438 §4.6
#define AP_CUBIC_MS3 2500000000ULL            // 1 / C of §5.1, with times in milliseconds
#define AP_IDLE_LIMIT (300 * AP_SECOND)       // the non-validated period of RFC 7661 §4.4
#define AP_PATH_LIFETIME (3600 * AP_SECOND)   // RFC 9959 leaves it to the host
// These keep each product within 64 bits.
#define AP_MOST_WINDOW (1U << 22)
#define AP_MOST_RATE (1ULL << 35)
#define AP_MOST_RTT (1U << 26)

/// What the transport knows at an ACK. Its totals may wrap.
struct apogee_ack {
    ap_u64 now_us;
    ap_u32 mss;             ///< in bytes
    ap_u32 delivered;       ///< by the connection so far
    ap_u32 lost;            ///< the same, with repairs that were lost again
    ap_u32 acked;           ///< newly delivered
    ap_u32 in_flight;       ///< after this ACK
    ap_u32 rtt_us;          ///< 0 if there is no sample
    ap_u32 prior_delivered; ///< `delivered` when the newest segment answered was sent
    ap_u32 interval_us;     ///< of the rate sample since then, or 0 if there is none
    ap_u32 is_app_limited;  ///< that segment was sent while the application had too little data
    ap_u32 is_peer_limited; ///< the receiver's window has no room for another segment
};

/// What a host remembers of the path to one peer, for Careful Resume (RFC 9959).
struct apogee_path {
    ap_u64 saved_at_us;
    ap_u32 window; ///< 0 is nothing
    ap_u32 rtt_us;
};

enum apogee_mode { APOGEE_START, APOGEE_RISE, APOGEE_DRAIN, APOGEE_WAIT };
enum apogee_cause { APOGEE_QUEUE, APOGEE_CONGESTION, APOGEE_START_LOSS };

/// One connection's state. The transport reads the first six fields after each call.
struct apogee {
    ap_u64 pacing_rate;
    ap_u32 cwnd;
    ap_u32 mode;
    ap_u32 wants_path; ///< the transport is to load `path` and call apogee_resume()
    ap_u32 has_news;   ///< the transport is to store `path`, and clear this
    struct apogee_path path;

    ap_u64 now;       ///< of the last delivery
    ap_u64 rate;      ///< the pace, outside a drain
    ap_u64 step;      ///< what a slice adds to it
    ap_u64 calm_rate; ///< from which this rise began
    ap_u64 sample;    ///< the newest delivery rate
    ap_u64 high_rate; ///< the best of those, which fades with each drain
    ap_u32 mss, delivered;
    struct {
        ap_u64 at, sent_at; ///< of its first ACK, and of the segment that this answered
        ap_u32 mark, flight, last_flight, is_limited;
    } round;
    struct {
        ap_u64 slice_at;
        ap_u32 slice;     ///< the least RTT of the open slice
        ap_u32 rtt;       ///< that of the last one
        ap_u32 top;       ///< the longest of those in this rise
        ap_u32 floor;     ///< the least since the last drain
        ap_u32 base;      ///< the path's own
        ap_u32 mean;      ///< of the sure queue of late, counted up to the allowance
        ap_u32 allowance; ///< the queue that calls for a drain
        ap_u32 is_shared; ///< the last drain left a queue, or ended elsewhere than the one before
        ap_u32 is_known, quiet_slices, busy_slices, busy_rounds, is_stalled, stall_mark;
    } delay;
    struct {
        ap_u32 lead, crest;  ///< how far the ACKs are ahead, and the longest RTT among them
        ap_u32 slice, usual; ///< the longest bunch of this slice, and the mean of those
        ap_u32 bunch;        ///< the longest of late
        ap_u32 wander;       ///< the noise that the least RTT of a slice still has
    } noise;
    struct {
        ap_u64 peak, full; ///< the best rate, and that when it last grew by much
        ap_u64 lossy_rate, lossy_at;
        ap_u32 mark, lost, lossy_mark, losses, flat_rounds, is_over;
        ap_u32 may_resume, has_jumped, jump_mark;
    } start;
    struct {
        ap_u64 ended_at;
        ap_u32 cause, mark, flight, rtt, is_sudden; ///< at its beginning
        ap_u32 end_mark, least_rtt, last_least_rtt, level_ones;
    } drain;
    struct {
        ap_u64 errors, seen; ///< in millionths and in segments, where no queue could overflow
        ap_u64 evidence;     ///< of congestion, in millionths of a loss
        ap_u32 error_ppm, total, excuse_mark, is_excused, is_clean, is_marked;
    } loss;
    struct {
        ap_u64 cut_at;
        ap_u32 window; ///< AP_NONE until the first congestion
        ap_u32 peak, k_ms, reno, credit;
        ap_u32 was_deep, error_ppm; ///< at the cut
    } ceiling;
};

// Arithmetic

// clang-format off
static inline ap_u64 ap_min(ap_u64 a, ap_u64 b) { return a < b ? a : b; }
static inline ap_u64 ap_max(ap_u64 a, ap_u64 b) { return a > b ? a : b; }
static inline ap_u64 ap_minus(ap_u64 a, ap_u64 b) { return a > b ? a - b : 0; }
static inline ap_u64 ap_gap(ap_u64 a, ap_u64 b) { return a > b ? a - b : b - a; }
static inline ap_u64 ap_part(ap_u64 a, ap_u64 thousandths) { return a * thousandths / 1000; }
static inline ap_u64 ap_more(ap_u64 a, ap_u64 thousandths) { return a + ap_part(a, thousandths); }
static inline int ap_has_passed(ap_u32 count, ap_u32 mark) { return count - mark < 1U << 31; }
// clang-format on

#ifndef AP_ROOT_LINKAGE
#define AP_ROOT_LINKAGE static inline
#endif

/// The square root, or the cube root, rounded down and below 2^20.
AP_ROOT_LINKAGE ap_u64 ap_root(ap_u64 value, int is_cube)
{
    ap_u64 root = 0;
    for (ap_u64 bit = 1 << 19; bit != 0; bit >>= 1) {
        const ap_u64 next = root | bit;
        // The sign of the difference decides, since each branch would double the verifier's work.
        root |= bit & (((value - next * next * (is_cube ? next : 1)) >> 63) - 1);
    }
    return root;
}

static inline ap_u64 ap_segments(const struct apogee *ap, ap_u64 rate, ap_u64 time)
{
    return ap_min(rate * time / AP_SECOND / ap->mss, AP_MOST_WINDOW);
}

static inline ap_u64 ap_rate(const struct apogee *ap, ap_u64 segments, ap_u64 time)
{
    return ap_min(ap_min(segments, AP_MOST_WINDOW) * ap->mss * AP_SECOND / ap_max(time, 1),
                  AP_MOST_RATE);
}

// The queue

static inline ap_u64 ap_plain_allowance(const struct apogee *ap)
{
    return ap_max(ap_part(ap->delay.floor, AP_QUEUE), AP_LEAST_QUEUE);
}

/// A flow with a smaller window bears a longer queue, and so gains on the larger ones.
static inline void ap_set_allowance(struct apogee *ap)
{
    const ap_u64 floor = ap->delay.floor;
    const ap_u64 window = ap_min(ap_segments(ap, ap->rate, floor) + 1, AP_MILLION);
    const ap_u64 small = floor * AP_SMALL_QUEUE / ap_root(AP_MILLION * window, 0);
    ap->delay.allowance = ap_plain_allowance(ap) + small + ap->noise.wander;
}

static inline int ap_is_within(const struct apogee *ap, ap_u64 rtt, ap_u64 queue)
{
    return rtt < ap->delay.base + queue + ap_part(ap->noise.bunch, AP_EMPTY_BUNCH);
}

static inline int ap_is_empty(const struct apogee *ap)
{
    return ap_is_within(ap, ap->delay.rtt, ap_part(ap->delay.allowance, AP_EMPTY));
}

/// Well within what counts as empty.
static inline int ap_is_quiet(const struct apogee *ap, ap_u64 rtt)
{
    return ap_is_within(ap, rtt, ap_part(ap->delay.allowance, AP_EMPTY) / 2);
}

/// The part of a queue that no bunch can explain.
static inline ap_u64 ap_sure_queue(const struct apogee *ap, ap_u64 rtt)
{
    return ap_minus(rtt, (ap_u64)ap->delay.base + ap->noise.bunch);
}

static inline int ap_is_level(const struct apogee *ap, ap_u64 rtt, ap_u64 other, ap_u64 noise)
{
    return ap_gap(rtt, other) <= ap_part(ap_plain_allowance(ap), AP_LEVEL) + noise;
}

// The noise

/// From 0 for a path without bunches, to 1000 for one that may have grants.
static inline ap_u64 ap_roughness(const struct apogee *ap)
{
    return ap_min(AP_MILLION * ap->noise.bunch / ((ap_u64)ap->delay.base * AP_ROUGH), 1000);
}

/// ACKs that come far faster than the flow's rate were held up, by as much as their RTT falls.
static inline void ap_note_bunch(struct apogee *ap, const struct apogee_ack *ack)
{
    const ap_u64 fastest = ap_more(ap_max(ap->rate, ap->sample), AP_BUNCH_GAIN) + 1;
    const ap_u64 each = ap->mss * AP_SECOND / fastest;
    const ap_u64 lead = ap_minus(ap->noise.lead, ack->now_us - ap->now);

    // A longer lead would have the same bunch counted in slice after slice.
    ap->noise.lead = ap_min(lead + ack->acked * each, ap->delay.floor);
    if (lead == 0 || (ack->rtt_us && ack->rtt_us < ap->delay.base)) // a shorter path is no noise
        ap->noise.crest = 0;
    ap->noise.crest = ap_max(ap->noise.crest, ack->rtt_us);
    if (ack->rtt_us && lead >= 2 * each) // a delayed ACK is no bunch
        ap->noise.slice = ap_max(ap->noise.slice, ap->noise.crest - ack->rtt_us);
}

/// Frames bunch every slice alike, and its least RTT filters that out. Other noise is wander.
static inline void ap_measure_noise(struct apogee *ap, ap_u64 time)
{
    const ap_u64 memory = ap_min(AP_NOISE_SECONDS * AP_SECOND / (time + 1) + 1, AP_NOISE_MEMORY);
    // It at most doubles, so that one outage does not blind the flow.
    const ap_u64 most = 2ULL * ap->noise.bunch + ap_part(ap->delay.floor, AP_FIRST_BUNCH);
    const ap_u64 bunch = ap_min(ap->noise.slice, ap_min(most, 4ULL * ap->delay.base));
    const ap_u64 rare =
        ap_min(ap_minus(bunch, ap_more(ap->noise.usual, AP_USUAL)), 2ULL * ap->delay.base);

    ap->noise.bunch = ap_max(ap->noise.bunch - ap->noise.bunch / memory, bunch);
    ap->noise.wander = ap_max(ap->noise.wander - ap->noise.wander / memory, rare);
    ap->noise.usual = (7ULL * ap->noise.usual + bunch) / 8;
    ap->noise.slice = 0;
}

// The ceiling: CUBIC's window after the same congestion

static inline void ap_cut_ceiling(struct apogee *ap, ap_u64 window)
{
    const ap_u64 cut = ap_part(window, AP_CUBIC_CUT);
    const ap_u64 released = window < ap->ceiling.peak ? cut / 2 : 0; // RFC 9438 §4.7

    ap->ceiling.window = ap->ceiling.reno = ap_max(window - ap_min(cut + 1, window), 2);
    ap->ceiling.peak = window - released;
    ap->ceiling.k_ms = ap_root((cut - released) * AP_CUBIC_MS3, 1); // §4.2
    ap->ceiling.cut_at = ap->now;
    ap->ceiling.error_ppm = ap->loss.error_ppm;
}

/// The losses, in millionths, that are no evidence of congestion where errors are this frequent.
static inline ap_u64 ap_borne(ap_u64 error_ppm)
{
    return ap_more(error_ppm, AP_EXCESS) + AP_MOST_ERRORS * 1000U / 12;
}

/// An empty queue disproves congestion that had shown as a deep one, or has proved to be errors.
static inline int ap_may_lift_ceiling(const struct apogee *ap)
{
    return ap->delay.quiet_slices >= AP_SETTLING &&
           (ap->ceiling.was_deep || ap->loss.error_ppm > ap_borne(ap->ceiling.error_ppm));
}

static inline void ap_grow_ceiling(struct apogee *ap, ap_u32 acked)
{
    const ap_u64 age = ap_min((ap->now - ap->ceiling.cut_at + ap->delay.base) / 1000, AP_MILLION);
    const ap_u64 far = ap_gap(age, ap->ceiling.k_ms);
    const ap_u64 offset = far * far * far / AP_CUBIC_MS3;
    const ap_u64 cubic =
        age > ap->ceiling.k_ms ? ap->ceiling.peak + offset : ap_minus(ap->ceiling.peak, offset);

    ap->ceiling.credit += acked;
    if (ap->ceiling.credit >= 2 * ap->ceiling.window) { // half a segment per round (§4.3)
        ap->ceiling.credit = 0;
        ap->ceiling.reno++;
    }
    ap->ceiling.window = ap_min(ap_max(ap->ceiling.reno, cubic), AP_MOST_WINDOW);
}

// The cycle: rise until there is a queue, drain it, and wait to see whether it went

static inline void ap_begin_drain(struct apogee *ap, const struct apogee_ack *ack, ap_u32 cause)
{
    ap->mode = APOGEE_DRAIN;
    ap->drain.cause = cause;
    ap->drain.mark = ack->delivered + 1;
    ap->drain.flight = ap_max(ack->in_flight + ack->acked, 2);
    ap->drain.rtt = ap->delay.rtt;
    ap->drain.least_rtt = AP_NONE;
    // A flow far below the rate of its trains cannot fill a queue within two slices.
    ap->drain.is_sudden = ap->rate < ap->start.peak / 4 && ap->delay.busy_slices <= 2;
}

/// Also for a queue that stays just within the allowance, since it would hide the errors.
static inline int ap_needs_drain(const struct apogee *ap)
{
    const ap_u64 floor = ap->delay.floor;
    const ap_u64 most = floor + ap->delay.allowance + ap_part(floor - ap->delay.base, AP_PATIENCE);

    // Grants follow a drain down, and then hold up the ACKs. That echo calls for no other drain.
    if (ap->now - ap->drain.ended_at < AP_SETTLING * ap_part(floor, ap_roughness(ap)))
        return 0;
    // A long queue that falls is being drained. Its own kind can empty it only together.
    if (ap->delay.is_shared && ap->delay.rtt > ap->delay.base + 2ULL * ap->delay.allowance &&
        ap->delay.rtt + ap_part(ap->delay.allowance, AP_EMPTY) < ap->delay.top)
        return 1;
    return ap->delay.rtt > most || ap->delay.busy_rounds == AP_SETTLING;
}

static inline void ap_rise(struct apogee *ap, const struct apogee_ack *ack, ap_u64 time)
{
    const ap_u64 floor = ap->delay.floor, rtt = ap->delay.rtt;
    const ap_u64 window = ap_segments(ap, ap->rate, rtt);
    const ap_u64 most = ap_min(ap_more(ap->sample, AP_LEAD), AP_MOST_RATE);
    const ap_u64 slices = ap_min(time, 2 * floor) * AP_MILLION / (floor * AP_SLICE); // thousandths
    ap_u64 change;

    if (ap_may_lift_ceiling(ap))
        ap->ceiling.reno = ap_max(ap->ceiling.reno, window + 2);
    if (ack->is_app_limited || ack->is_peer_limited || ap->rate > most ||
        window > ap_more(ap->ceiling.window, AP_HEADROOM / 2))
        return;
    if (ap->delay.is_shared)
        ap->step = ap_part(ap_rate(ap, ap_root(100 * (window + 1), 0), rtt), AP_SHARED_STEP) / 10;
    ap->rate = ap_min(ap->rate + ap_part(ap->step, slices), most);
    // The step shrinks at the same queue in every flow, or one that bears more would run away.
    change = ap_part(ap->step, AP_STEP_GROWTH);
    if (ap_is_within(ap, rtt, ap_plain_allowance(ap)))
        ap->step = ap_min(ap->step + ap_part(change, slices) + 1,
                          ap_max(ap_part(ap->rate, AP_MOST_STEP), 1)); // the rate may be near 0
    else
        ap->step -= change;
}

/// Nearly twice the queue goes, which empties it only if the drain has over half of the link.
static inline ap_u64 ap_drain_goal(const struct apogee *ap)
{
    const ap_u64 empty = ap->delay.floor + ap->noise.wander;
    const ap_u64 pipe =
        ap_segments(ap, ap->rate, ap_max(empty, ap->delay.floor + ap->noise.bunch / 2));
    const ap_u64 queue = ap_max(ap_minus(ap->drain.flight, pipe),
                                ap_segments(ap, ap->rate, ap_minus(ap->drain.rtt, empty)));
    return ap_max(ap_minus(ap->drain.flight, ap_part(queue, AP_DRAIN)),
                  ap_max(ap_part(pipe, 1000 - AP_DEEPEST), 2));
}

/// On a path that wanders, a rate below the one that this rise began at may be a passing dip.
static inline ap_u64 ap_doubt(const struct apogee *ap, ap_u64 rate, ap_u64 doubt)
{
    const ap_u64 most = ap_more(rate, doubt * ap->noise.wander / ap->delay.floor);
    return ap->drain.cause == APOGEE_QUEUE ? ap_max(rate, ap_min(ap->calm_rate, most)) : rate;
}

static inline void ap_follow_drain(struct apogee *ap, const struct apogee_ack *ack)
{
    // What was sent before the drain has met a queue, and so shows the flow's share of the link.
    if (!ap_has_passed(ack->prior_delivered, ap->drain.mark) && ack->interval_us &&
        ap->drain.cause != APOGEE_START_LOSS) {
        const ap_u64 errors = ap->drain.cause == APOGEE_QUEUE ? ap->loss.error_ppm : 0;
        const ap_u64 share =
            ap_doubt(ap, ap->sample + ap->sample * errors / AP_MILLION, AP_DOUBT / 4);
        ap->rate = ack->is_app_limited ? ap_max(ap->rate, share) : share;
    }
    if (ap->mode == APOGEE_DRAIN) {
        if (ack->in_flight <= ap_drain_goal(ap) ||
            ap_has_passed(ack->prior_delivered, ap->drain.mark + ap->drain.flight / 2)) {
            ap->mode = APOGEE_WAIT;
            ap->drain.end_mark = ack->delivered;
        }
    }
    else if (ack->rtt_us && ap_has_passed(ack->prior_delivered, ap->drain.end_mark)) {
        if (ap->drain.least_rtt == AP_NONE) { // a whole slice is to follow
            ap->delay.slice_at = ap->now;
            ap->delay.slice = ack->rtt_us;
        }
        ap->drain.least_rtt = ap_min(ap->drain.least_rtt, ack->rtt_us);
    }
}

/// The rate from which the next rise begins.
static inline ap_u64 ap_rate_after_drain(const struct apogee *ap)
{
    const ap_u64 least = ap->drain.least_rtt, floor = ap->delay.floor;
    ap_u64 rate = ap_doubt(ap, ap->rate, AP_DOUBT);

    if (ap->drain.cause == APOGEE_QUEUE) {
        // All rise by the same steps, so a flow that has lost ground has more than its share.
        const ap_u64 taken = ap_minus(ap->calm_rate, rate + ap_rate(ap, 1, floor));

        if (ap_minus(least, floor) > ap_minus(ap->drain.rtt, least)) // most of it was not ours
            return ap_max(rate, ap->calm_rate);
        rate -= ap_min(ap_part(taken, AP_GIVE_WAY), ap_part(rate, AP_DEEPEST));
    }
    return rate - ap_part(rate, AP_YIELD);
}

static inline void ap_judge_drain(struct apogee *ap)
{
    const ap_u64 least = ap->drain.least_rtt;
    const ap_u64 before = ap->drain.last_least_rtt ? ap->drain.last_least_rtt : ap->delay.base;
    // A sudden queue was another flow's burst, unless the link has lost most of its rate.
    const int was_burst =
        ap->drain.cause == APOGEE_QUEUE && ap->drain.is_sudden && ap->rate > ap->calm_rate / 2;
    // The more the path wanders, the less a drain says of where the link's rate now lies.
    const ap_u64 kept_step =
        was_burst ? ap->step / 2 : ap->step * ap_min(ap->noise.wander, least) / least;

    ap->rate = was_burst ? ap_max(ap->rate, ap->calm_rate) : ap_rate_after_drain(ap);
    ap->calm_rate = ap->rate;
    // Another flow's queue would differ after two drains, so the path has become longer. A crowd
    // can keep a buffer full, so it takes more drains if they were for losses.
    if (!ap_is_level(ap, ap_max(least, before), ap->delay.floor, 0))
        ap->drain.level_ones = 0;
    else if (++ap->drain.level_ones >= AP_SETTLING || ap->drain.cause == APOGEE_QUEUE)
        ap->delay.base = least;
    ap->delay.is_shared = least > ap->delay.base + ap->delay.allowance ||
                          !ap_is_level(ap, least, before, ap->noise.wander);
    ap->delay.floor = ap->drain.last_least_rtt = least;
    ap->delay.quiet_slices = 0;
    ap->drain.ended_at = ap->now;
    ap->step = ap_min(ap_part(ap_rate(ap, 1, least), AP_FIRST_STEP),
                      ap_part(ap->rate, AP_MOST_FIRST_STEP));
    if (ap->drain.cause == APOGEE_START_LOSS && !ap->start.lossy_rate) // the rate is only a guess
        ap->step = ap_part(ap->rate, AP_MOST_STEP);
    ap->step = ap_max(ap->step, kept_step);
    if (!ap->delay.is_shared) // a link that has lost much of its rate may soon have it again
        ap->step = ap_max(
            ap->step, ap_part(ap_minus(ap->high_rate, ap_more(ap->rate, AP_HEADROOM)), AP_REGAIN));
    ap->high_rate -= ap_part(ap->high_rate, AP_HEADROOM);
    ap->mode = APOGEE_RISE;
}

// Losses

/// Ignores the losses among what has been sent so far.
static inline void ap_excuse(struct apogee *ap)
{
    ap->loss.is_excused = 1;
    ap->loss.excuse_mark = ap->delivered + AP_DUPLICATES + 1;
}

static inline void ap_on_congestion(struct apogee *ap, const struct apogee_ack *ack)
{
    const ap_u64 rtt = ap->delay.rtt;
    const int is_shallow =
        rtt <= ap->delay.base + 2 * ap_minus(ap->delay.allowance, ap->noise.wander);
    ap_u64 window = ap_min(ap_max(ap->round.flight, ap->round.last_flight), ap->ceiling.window);

    if (ap->mode == APOGEE_START) {
        // A train can overflow a small buffer long before the link is full.
        if (!is_shallow || ap->start.has_jumped)
            ap_cut_ceiling(ap, ap_segments(ap, ap->rate, rtt));
        ap_begin_drain(ap, ack, APOGEE_START_LOSS);
    }
    else {
        if (is_shallow) {
            const ap_u64 weight = ap_min(ap_max(window, AP_ENOUGH_SEEN), ap->loss.seen);
            const ap_u64 half = ap_max(window, ap_segments(ap, ap->rate, ap->delay.floor)) / 2;
            // The flight may have been far more than what passed.
            window = ap_min(window,
                            ap_max(half, ap_segments(ap, ap->sample, rtt + ap->noise.bunch) + 1));
            // The errors may have risen, as in rain, so what follows is to outweigh the past.
            ap->loss.errors = ap->loss.errors / ap->loss.seen * weight;
            ap->loss.seen = weight;
        }
        ap_cut_ceiling(ap, window);
        if (ap->mode == APOGEE_RISE)
            ap_begin_drain(ap, ack, APOGEE_CONGESTION);
        ap->drain.cause = APOGEE_CONGESTION;
    }
    ap->ceiling.was_deep = !is_shallow;
    ap_excuse(ap);
    ap->loss.evidence = 0;
}

/// While segments are being lost the bottleneck is full, so what passes then is its rate.
static inline void ap_measure_lossy_train(struct apogee *ap, const struct apogee_ack *ack)
{
    if (ap->start.losses++ == 0 || ap->loss.evidence == 0) {
        ap->start.lossy_at = ap->now;
        ap->start.lossy_mark = ack->delivered;
    }
    else if (ap->start.losses > AP_DUPLICATES) {
        const ap_u64 time = ap->now - ap->start.lossy_at + ap->noise.bunch / 2;
        ap->start.lossy_rate =
            ap_min(ap_rate(ap, ack->delivered - ap->start.lossy_mark, time), ap->start.peak);
    }
}

/// Errors are the losses of segments that met no queue, at a rate that the link has carried.
static inline void ap_learn_errors(struct apogee *ap, const struct apogee_ack *ack, int is_loss)
{
    if (ack->rtt_us)
        ap->loss.is_clean =
            ap_sure_queue(ap, ap->delay.rtt) < ap_part(ap->delay.allowance, AP_EMPTY) &&
            ap_is_quiet(ap, ap_minus(ack->rtt_us, ap->noise.bunch)) &&
            (ap->mode != APOGEE_RISE || ap->rate <= ap_more(ap->calm_rate, 3 * AP_YIELD / 2));
    if (ap->loss.is_clean) {
        ap->loss.seen += ack->acked;
        ap->loss.errors += is_loss ? AP_MILLION : 0;
    }
}

static inline void ap_age_errors(struct apogee *ap)
{
    const ap_u64 most = AP_MOST_ERRORS * 1000ULL;
    ap_u64 ppm;

    // What was learnt may have been congestion, unless the queue is mostly empty. RED drops by the
    // mean queue, and so also while there is none.
    if (ap->delay.mean > ap_part(ap->delay.allowance, AP_EMPTY) ||
        ap_sure_queue(ap, ap->delay.floor) > ap->delay.allowance)
        ap->loss.seen += ap->loss.seen / 4;
    if (ap->loss.seen > ap_max(ap->cwnd, AP_ERROR_MEMORY) * AP_ERROR_MEMORY) {
        ap->loss.errors -= ap->loss.errors / 4;
        ap->loss.seen -= ap->loss.seen / 4;
    }
    // Far more than the most is a crowd in a full buffer.
    ppm = ap_max(ap->loss.errors, ap->loss.seen < AP_ENOUGH_SEEN ? AP_MILLION : 0) / ap->loss.seen;
    ap->loss.error_ppm = ppm <= most ? ppm : ap_minus(most, 2 * (ppm - most));
}

/// A cumulative sum (CUSUM) of the losses beyond the errors. All that one ACK reveals counts once,
/// so that a burst is one error. The start presumes errors, but counts each loss of a long train.
static inline int ap_shows_congestion(struct apogee *ap, const struct apogee_ack *ack)
{
    const int is_starting = ap->mode == APOGEE_START;
    const ap_u64 usual = is_starting ? AP_MOST_ERRORS * 1000U : ap->loss.error_ppm;
    const ap_u32 lost = ack->lost - ap->loss.total;
    const int is_past_two_flights =
        ack->prior_delivered - ap->start.mark + ap->start.lost >= 4 * AP_INITIAL_WINDOW;

    ap->loss.total = ack->lost;
    if (ap->loss.is_excused) {
        ap->loss.is_excused =
            !ack->acked || !ap_has_passed(ack->prior_delivered, ap->loss.excuse_mark);
        return 0;
    }
    ap_learn_errors(ap, ack, lost != 0);
    ap->loss.evidence = ap_minus(ap->loss.evidence, ap_borne(usual) * ack->acked);
    if (!lost)
        return 0;
    ap->start.may_resume = 0;
    ap->start.lost += lost;
    if (is_starting)
        ap_measure_lossy_train(ap, ack);
    else if (lost > AP_DUPLICATES + ap_part(ap->cwnd, AP_OUTAGE)) // more of it will come to light
        ap_excuse(ap);
    ap->loss.evidence += AP_MILLION * (is_starting && is_past_two_flights ? lost : 1);
    // One loss in a queue is proof enough where a hundred rounds would have no error.
    return ap->loss.evidence >
           ap_part(AP_MILLION, AP_PROOF) * ap_root(usual * ap->cwnd / 10000, 1) +
               (ap_is_empty(ap) || lost > AP_DUPLICATES ? AP_SLACK * AP_MILLION : 0);
}

// The start

/// Grants spread a train as a bottleneck does, but yield to pressure, and come with frames.
static inline ap_u64 ap_press(const struct apogee *ap)
{
    return AP_PRESS + ap_part(ap_roughness(ap), 2 * AP_START_GROWTH / 3);
}

/// Each round goes out as a short train. Its pace triples until the bottleneck spreads one.
static inline void ap_follow_train(struct apogee *ap, const struct apogee_ack *ack)
{
    const ap_u32 count = ack->delivered - ap->round.mark;
    const ap_u64 train = ap_part(ap->delay.base, AP_TRAIN), acking = ap->now - ap->round.at;
    const ap_u64 sending = ap_max(ap_minus(ap->now, ack->rtt_us + ap->round.sent_at), train / 2);
    const ap_u64 rate = ap_rate(ap, count, ap_max(acking + ap->noise.bunch / 2, sending));

    if (!ack->rtt_us || count < 2 || (count < ap->round.last_flight / 2 && acking < train))
        return;
    ap->start.peak = ap_max(ap->start.peak, ap_max(rate, ap->sample));
    if (acking > ap_more(sending, AP_HEADROOM) + ap->noise.bunch)
        ap->rate = ap_more(ap->start.peak, ap_press(ap));
    else
        ap->rate = ap_max(ap->rate, ap_more(rate, AP_START_GROWTH));
    if (ap->start.flat_rounds >= (ap_is_empty(ap) ? 2U : 1U) * AP_FLAT_ROUNDS) {
        ap->rate = ap->start.peak;
        ap_begin_drain(ap, ack, APOGEE_QUEUE);
    }
}

/// RFC 9959 §4.1. A round that lacked data may show too little.
static inline void ap_save_path(struct apogee *ap)
{
    const ap_u64 carried = ap_segments(ap, ap->sample, ap->delay.base);

    if (carried >= 4ULL * AP_INITIAL_WINDOW &&
        (!ap->round.is_limited || carried > ap->path.window)) {
        ap->path.saved_at_us = ap->now;
        ap->path.window = carried;
        ap->path.rtt_us = ap->delay.base;
        ap->has_news = 1;
    }
}

// Rounds and slices

static inline void ap_note_stall(struct apogee *ap)
{
    ap->delay.is_stalled = ap->mode != APOGEE_START;
    ap->delay.stall_mark = ap->delivered + 1;
}

static inline void ap_end_round(struct apogee *ap, const struct apogee_ack *ack)
{
    if (ap->mode == APOGEE_START && ap->start.is_over) {
        ap_on_congestion(ap, ack);
    }
    else if (!ap->round.is_limited) {
        const int has_grown = ap->start.peak > ap_more(ap->start.full, AP_HEADROOM);
        ap->start.full = has_grown ? ap->start.peak : ap->start.full;
        ap->start.flat_rounds = has_grown ? 0 : ap->start.flat_rounds + 1;
    }
    if (ap->mode == APOGEE_START || ap->mode == APOGEE_RISE)
        ap_save_path(ap);
    ap->delay.busy_rounds++;
    ap->high_rate = ap_max(ap->high_rate, ap->sample);
    ap_age_errors(ap);
    ap->round.mark = ack->delivered;
    ap->round.at = ap->now;
    ap->round.sent_at = ap->now - ack->rtt_us;
    ap->round.last_flight = ap->round.flight;
    ap->round.flight = ap->round.is_limited = ap->start.losses = 0;
}

static inline void ap_end_slice(struct apogee *ap, const struct apogee_ack *ack)
{
    const ap_u64 time = ap->now - ap->delay.slice_at;

    ap_measure_noise(ap, time);
    ap->delay.rtt = ap->delay.slice;
    ap->delay.top = ap->mode == APOGEE_RISE ? ap_max(ap->delay.top, ap->delay.rtt) : 0;
    ap->delay.slice = AP_NONE;
    ap->delay.slice_at = ap->now;
    ap_set_allowance(ap);
    ap->delay.mean = ((AP_QUEUE_MEMORY - 1ULL) * ap->delay.mean +
                      ap_min(ap_sure_queue(ap, ap->delay.rtt), ap->delay.allowance)) /
                     AP_QUEUE_MEMORY;
    ap->delay.quiet_slices = ap_is_quiet(ap, ap->delay.rtt) ? ap->delay.quiet_slices + 1 : 0;
    ap->delay.busy_slices = ap->delay.quiet_slices > 0 ? 0 : ap->delay.busy_slices + 1;
    if (ap->delay.quiet_slices > 0)
        ap->delay.busy_rounds = 0;
    if (ap->delay.quiet_slices >= AP_SETTLING * 1000U / AP_SLICE)
        ap->delay.is_shared = 0;
    if (ap->mode == APOGEE_RISE && ap_needs_drain(ap))
        ap_begin_drain(ap, ack, APOGEE_QUEUE);
    else if (ap->mode == APOGEE_RISE)
        ap_rise(ap, ack, time);
    else if (ap->mode == APOGEE_WAIT && ap->drain.least_rtt != AP_NONE)
        ap_judge_drain(ap);
}

/// What has waited out a stall, such as a handover or a timeout, says nothing of the path.
static inline void ap_skip_stall(struct apogee *ap, struct apogee_ack *ack)
{
    if (ap->delay.is_stalled)
        ap->delay.is_stalled = !ap_has_passed(ack->prior_delivered, ap->delay.stall_mark);
    else if (ack->now_us - ap->now > 2ULL * ap->delay.rtt)
        ap_note_stall(ap);
    if (ap->delay.is_stalled)
        ack->rtt_us = ack->interval_us = 0;
}

static inline void ap_take_rtt(struct apogee *ap, const struct apogee_ack *ack)
{
    const ap_u32 rtt = ack->rtt_us;

    if (!ap->delay.is_known)
        ap->delay.rtt = ap->delay.floor = ap->delay.base = rtt;
    ap->delay.is_known = 1;
    ap->delay.slice = ap_min(ap->delay.slice, rtt);
    ap->delay.floor = ap_min(ap->delay.floor, rtt);
    ap->delay.base = ap_min(ap->delay.base, rtt);
    // A slice spans two bunches, so that it holds a segment that none has held up.
    if (ap->now - ap->delay.slice_at >=
        ap_max(ap_part(ap->delay.floor, AP_SLICE), 2 * ap_min(ap->noise.bunch, ap->delay.floor)))
        ap_end_slice(ap, ack);
}

// What the transport is told

static inline ap_u64 ap_window_goal(const struct apogee *ap)
{
    const ap_u64 noise = ap_max(ap->noise.bunch, ap->noise.wander);
    const ap_u64 rtt = ap->mode == APOGEE_WAIT ? ap->drain.rtt : ap->delay.floor;
    const ap_u64 used = ap_max(ap->round.flight, ap->round.last_flight);
    const ap_u64 pressed = ap_more(ap_more(ap->delay.base, AP_HEADROOM), ap_press(ap));

    if (ap->mode == APOGEE_DRAIN)
        return ap->drain.flight;
    if (ap->mode != APOGEE_START)
        return ap_segments(ap, ap->rate, ap_more(rtt + noise, AP_HEADROOM)) + 3;
    if (ap->start.is_over) // after a jump, at most half of what has arrived (RFC 9959 §3.5)
        return ap_min(ap_segments(ap, ap->rate, ap->delay.rtt) + 2,
                      ap->start.has_jumped ? ap_max((ap->delivered - ap->start.mark) / 2, 2)
                                           : AP_NONE);
    return ap_min(ap->start.peak ? ap_segments(ap, ap->start.peak, pressed + noise) + 2 : AP_NONE,
                  ap_max(ap_more(used, AP_START_GROWTH), AP_INITIAL_WINDOW));
}

/// The window grows by deliveries, so that a timeout or a raised goal releases no flood.
static inline void ap_steer(struct apogee *ap, ap_u32 acked)
{
    const ap_u64 growth = ap->mode == APOGEE_START && !ap_is_empty(ap)
                              ? acked
                              : (acked * (ap_u64)AP_START_GROWTH + 999) / 1000;
    ap_u64 pace = ap->rate;

    ap->cwnd = ap_min(ap_min(ap_window_goal(ap), ap->ceiling.window), ap->cwnd + growth);
    if (ap->mode == APOGEE_DRAIN)
        pace = pace * ap_min(ap_drain_goal(ap), ap->drain.flight) / ap->drain.flight;
    pace = ap_min(pace, ap_more(ap_rate(ap, ap->ceiling.window, ap->delay.floor), AP_HEADROOM));
    ap->pacing_rate = ap_max(pace, ap_rate(ap, 2, ap->delay.floor));
}

// The events

/// The handshake is complete, and `ap` is zeroed. `rtt_us` is 0 if the handshake gave none.
static inline void apogee_init(struct apogee *ap, ap_u64 now_us, ap_u32 mss, ap_u32 rtt_us,
                               ap_u32 cwnd)
{
    ap->mss = mss;
    ap->now = ap->delay.slice_at = now_us;
    ap->delay.rtt = ap->delay.floor = ap->delay.base =
        rtt_us ? ap_min(rtt_us, AP_MOST_RTT) : AP_SECOND;
    ap->delay.is_known = rtt_us != 0;
    ap->delay.slice = ap->ceiling.window = AP_NONE;
    ap->loss.seen = AP_FIRST_SEEN;
    ap->start.may_resume = 1;
    ap->cwnd = ap->round.flight = cwnd;
    ap->rate = ap_more(ap_rate(ap, cwnd, ap_part(ap->delay.base, AP_TRAIN)), AP_START_GROWTH);
    ap_set_allowance(ap);
    ap_steer(ap, 0);
}

static inline void apogee_on_ack(struct apogee *ap, struct apogee_ack *ack)
{
    ack->rtt_us = ap_min(ack->rtt_us, AP_MOST_RTT);
    ap->mss = ack->mss;
    if (ack->acked)
        ap_skip_stall(ap, ack);
    ap->delivered = ack->delivered;
    if (ack->interval_us)
        ap->sample = ap_rate(ap, ack->delivered - ack->prior_delivered, ack->interval_us);
    ap->round.flight = ap_max(ap->round.flight, ack->in_flight + ack->acked);
    if (ack->acked) {
        ap_note_bunch(ap, ack);
        ap->now = ack->now_us;
        if (ap_has_passed(ack->prior_delivered, ap->round.mark))
            ap_end_round(ap, ack);
        ap->round.is_limited |= ack->is_app_limited;
        if (ap->mode == APOGEE_START && !ap->start.is_over)
            ap_follow_train(ap, ack);
        else if (ap->mode == APOGEE_DRAIN || ap->mode == APOGEE_WAIT)
            ap_follow_drain(ap, ack);
    }
    if (ack->rtt_us)
        ap_take_rtt(ap, ack);
    if (ap_shows_congestion(ap, ack) || ap->loss.is_marked) {
        if (ap->mode == APOGEE_START)
            ap->start.is_over = 1; // once this train has been measured
        else
            ap_on_congestion(ap, ack);
    }
    ap->loss.is_marked = 0;
    if (!ap->start.is_over && ap_has_passed(ack->delivered, ap->start.jump_mark))
        ap->start.has_jumped = 0; // the jump has been validated (RFC 9959 §3.4)
    if (ap->mode == APOGEE_START && ap->start.is_over) // RFC 9959 §3.5 retreats to half
        ap->rate = ap_max(ap_max(ap->sample, ap->start.lossy_rate) >> ap->start.has_jumped,
                          ap_rate(ap, AP_INITIAL_WINDOW, ap->delay.rtt));
    if (ap->ceiling.window != AP_NONE)
        ap_grow_ceiling(ap, ack->acked);
    ap_steer(ap, ack->acked);
    // RFC 9959 §3.2: the first flight has arrived whole, and there is more to send.
    ap->wants_path = ap->mode == APOGEE_START && ap->start.may_resume && !ap->start.is_over &&
                     ack->delivered - ap->start.mark >= AP_INITIAL_WINDOW && ack->in_flight > 0;
}

/// Jumps to half of the window in `path` (RFC 9959 §3.3), which no other connection may then use.
static inline void apogee_resume(struct apogee *ap)
{
    const ap_u64 jump = ap->path.window / 2, base = ap->delay.base;

    ap->wants_path = ap->start.may_resume = 0;
    if (jump > 2ULL * ap->cwnd && base > ap->path.rtt_us / 2 && base <= 10ULL * ap->path.rtt_us &&
        ap->now - ap->path.saved_at_us < AP_PATH_LIFETIME) {
        ap->start.has_jumped = ap->has_news = 1;
        ap->start.jump_mark = ap->delivered + jump;
        ap->cwnd = jump;
        ap->round.flight = jump * 1000 / (1000 + AP_START_GROWTH) + 1;
        ap->rate = ap_rate(ap, jump, base);
        ap->start.peak = ap_max(ap->start.peak, ap->rate);
        ap_steer(ap, 0);
    }
    ap->path.window = 0;
}

/// The path has marked a packet (ECN). At most once for a window of data, before its ACK.
static inline void apogee_on_mark(struct apogee *ap)
{
    ap->loss.is_marked = 1;
    // A marked train has met a queue, and arrived whole. The peak of a jump was never measured.
    if (!ap->start.has_jumped)
        ap->start.lossy_rate = ap->start.peak;
}

/// Each expiry of the retransmission timer. Beside another flow's queue it is congestion.
static inline void apogee_on_timeout(struct apogee *ap)
{
    ap->cwnd = 1;
    ap_note_stall(ap);
    ap->loss.is_marked |= ap->delay.is_shared && !ap->loss.is_excused;
}

/// The last timeout or recovery was needless.
static inline void apogee_on_undo(struct apogee *ap)
{
    ap->loss.is_marked = 0;
    ap->cwnd = ap_max(ap->cwnd, ap->round.last_flight);
    ap_steer(ap, 0);
}

/// Data is about to be sent while nothing is in flight. A pause earns no growth (RFC 9438 §5.8).
static inline void apogee_on_restart(struct apogee *ap, ap_u64 now_us)
{
    const ap_u64 pause = ap_minus(now_us, ap->now);

    if (pause > AP_IDLE_LIMIT) {
        const ap_u32 lost = ap->loss.total, delivered = ap->delivered, mss = ap->mss;
        __builtin_memset(ap, 0, sizeof(*ap));
        apogee_init(ap, now_us, mss, 0, AP_INITIAL_WINDOW);
        ap->loss.total = lost;
        ap->delivered = ap->round.mark = ap->start.mark = delivered;
        return;
    }
    ap->ceiling.cut_at += pause;
    ap->delay.slice_at += pause;
    ap->noise.lead = 0;
    ap->now += pause;
}

#endif

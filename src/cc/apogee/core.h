// SPDX-License-Identifier: MIT OR GPL-2.0-only
//
// Apogee's rules, which docs/apogee.md explains. The simulators, the kernel module and the BPF
// program all compile this file. It needs no library, and divides only unsigned integers.

#ifndef SATTCP_APOGEE_CORE_H
#define SATTCP_APOGEE_CORE_H

typedef unsigned int ap_u32;
typedef unsigned long long ap_u64;

/// What the transport knows at an ACK. Counts are in segments, and its totals may wrap.
struct apogee_ack {
    ap_u64 now_us;
    ap_u32 mss;              ///< in bytes
    ap_u32 delivered;        ///< by the connection so far
    ap_u32 lost;             ///< the same, with repairs that were lost again
    ap_u32 acked;            ///< newly delivered
    ap_u32 in_flight;        ///< after this ACK
    ap_u32 rtt_us;           ///< 0 if there is no sample
    ap_u32 prior_delivered;  ///< `delivered` when the newest segment answered was sent
    ap_u32 interval_us;      ///< of the rate sample since then, or 0 if there is none
    ap_u32 is_app_limited;   ///< that segment was sent while the application had too little data
    ap_u32 is_peer_limited;  ///< the receiver's window has no room for another segment
};

/// What a host remembers of the path to one peer, for Careful Resume (RFC 9959).
struct apogee_path {
    ap_u64 saved_at_us;
    ap_u32 window; ///< in segments; 0 is nothing
    ap_u32 rtt_us;
};

/// One connection's state. The transport reads the first fields after each call.
struct apogee {
    ap_u64 pacing_rate; ///< in bytes of payload per second
    ap_u32 cwnd;        ///< in segments
    ap_u32 is_starting;
    /// Set when `path` has changed and should be stored for the peer. The transport clears it.
    ap_u32 has_news;
    struct apogee_path path;

    ap_u32 mss, rtt_us, lost, credit;
};

static inline void ap_pace(struct apogee *ap)
{
    ap->pacing_rate = 2000000ULL * ap->cwnd * ap->mss / ap->rtt_us;
}

/// The handshake is complete. `ap` is zeroed, but for `path` if the host knows the peer. `rtt_us`
/// is 0 if the handshake gave none. Store `path` at once if this sets `has_news`.
static inline void apogee_init(struct apogee *ap, ap_u64 now_us, ap_u32 mss, ap_u32 rtt_us,
                               ap_u32 cwnd)
{
    (void)now_us;
    ap->mss = mss;
    ap->rtt_us = rtt_us ? rtt_us : 1000000;
    ap->cwnd = cwnd;
    ap->is_starting = 1;
    ap_pace(ap);
}

/// The path has marked a packet (ECN). At most once for a window of data.
static inline void apogee_on_mark(struct apogee *ap)
{
    ap->cwnd = ap->cwnd / 2 + 2;
    ap->is_starting = 0;
}

static inline void apogee_on_ack(struct apogee *ap, const struct apogee_ack *ack)
{
    if (ack->lost != ap->lost)
        apogee_on_mark(ap);
    ap->lost = ack->lost;
    ap->credit += ack->acked;
    if (ap->is_starting || ap->credit >= ap->cwnd) {
        ap->cwnd += ap->is_starting ? ack->acked : 1;
        ap->credit = 0;
    }
    ap_pace(ap);
}

/// Each expiry of the retransmission timer.
static inline void apogee_on_timeout(struct apogee *ap)
{
    ap->cwnd = 1;
}

/// The last timeout or recovery was needless.
static inline void apogee_on_undo(struct apogee *ap)
{
    (void)ap;
}

/// Data is about to be sent while nothing is in flight.
static inline void apogee_on_restart(struct apogee *ap, ap_u64 now_us)
{
    (void)ap;
    (void)now_us;
}

#endif

// SPDX-License-Identifier: MIT OR GPL-2.0-only
//
// Joins Apogee's core to Linux's TCP, for both the module and the BPF program. Each of them has
// tcp_sk() and WRITE_ONCE() before it includes this file, and defines what is only declared here.

#ifndef SATTCP_APOGEE_GLUE_H
#define SATTCP_APOGEE_GLUE_H

#include "core.h"

#define MOST_PEERS 16384
#define NO_SSTHRESH 0x7fffffff
#define IPV4_FAMILY 2

/// What is allocated for a connection. It starts as zeros.
struct flow {
    struct apogee core;
    /// The socket's totals when the core began, which may be in the middle of a connection.
    u32 delivered_before, lost_before;
    bool has_begun;
    bool owes_mark;
};

/// The key under which a path is remembered.
struct peer {
    u64 network_namespace;
    u32 address[4]; ///< IPv4's are mapped into IPv6's
};

/// NULL before the handshake, or if there was no memory for it.
static struct flow *flow_of(struct sock *sk);
static u8 state_of(struct sock *sk);
/// Leaves `path` alone if the peer is not known.
static void load_path(const struct peer *peer, struct apogee_path *path);
static void store_path(const struct peer *peer, const struct apogee_path *path);

static inline struct peer peer_of(const struct sock *sk)
{
    const struct sock_common *common = &sk->__sk_common;
    struct peer peer = {.network_namespace = common->skc_net.net->net_cookie};

    if (common->skc_family == IPV4_FAMILY) {
        peer.address[2] = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? 0xffff : 0xffff0000;
        peer.address[3] = common->skc_daddr;
        return peer;
    }
#if defined(__bpf__) || defined(CONFIG_IPV6) || defined(CONFIG_IPV6_MODULE)
    peer.address[0] = common->skc_v6_daddr.in6_u.u6_addr32[0];
    peer.address[1] = common->skc_v6_daddr.in6_u.u6_addr32[1];
    peer.address[2] = common->skc_v6_daddr.in6_u.u6_addr32[2];
    peer.address[3] = common->skc_v6_daddr.in6_u.u6_addr32[3];
#endif
    return peer;
}

static inline u32 in_flight(const struct tcp_sock *tp)
{
    return tp->packets_out - tp->sacked_out - tp->lost_out + tp->retrans_out;
}

static inline u64 within(u64 value, u64 least, u64 most)
{
    value = value < most ? value : most;
    return value > least ? value : least;
}

/// Linux paces the payload alone, as the core does. A rate of 0 would mean no pacing.
static inline void set_window_and_rate(struct sock *sk, u32 cwnd, u64 rate)
{
    struct tcp_sock *tp = tcp_sk(sk);

    tp->snd_cwnd = within(cwnd, 1, tp->snd_cwnd_clamp);
    WRITE_ONCE(sk->sk_pacing_rate, within(rate, 1, sk->sk_max_pacing_rate));
}

/// Follows each call of the core.
static inline void obey(struct sock *sk, struct apogee *ap)
{
    struct tcp_sock *tp = tcp_sk(sk);

    set_window_and_rate(sk, ap->cwnd, ap->pacing_rate);
    // This is for `ss`, and for a control that takes the socket over.
    tp->snd_ssthresh =
        ap->mode == APOGEE_START ? NO_SSTHRESH : within(tp->snd_cwnd, 2, NO_SSTHRESH);
    if (ap->has_news) {
        const struct peer peer = peer_of(sk);

        store_path(&peer, &ap->path);
        ap->has_news = 0;
    }
}

/// A socket that was given to Apogee during its handshake begins only after that.
static inline void begin_if_due(struct sock *sk, struct flow *flow)
{
    const struct tcp_sock *tp = tcp_sk(sk);

    if (flow->has_begun || sk->__sk_common.skc_state == TCP_SYN_SENT)
        return;
    flow->has_begun = true;
    flow->delivered_before = tp->delivered;
    flow->lost_before = tp->lost;
    apogee_init(&flow->core, tp->tcp_mstamp, tp->mss_cache, tp->srtt_us >> 3, tp->snd_cwnd);
    obey(sk, &flow->core);
}

static inline struct flow *running_flow(struct sock *sk)
{
    struct flow *flow = flow_of(sk);

    return flow && flow->has_begun ? flow : NULL;
}

/// `flow` is newly allocated, or NULL.
static inline void on_init(struct sock *sk, struct flow *flow)
{
    if (sk->sk_pacing_status == SK_PACING_NONE) // otherwise fq paces, or TCP does already
        WRITE_ONCE(sk->sk_pacing_status, SK_PACING_NEEDED);
    if (flow)
        begin_if_due(sk, flow);
}

/// The next control is paced only if it asks for that, or if the application has set a limit.
static inline void on_release(struct sock *sk)
{
    if (sk->sk_pacing_status == SK_PACING_NEEDED && sk->sk_max_pacing_rate == ~0UL)
        WRITE_ONCE(sk->sk_pacing_status, SK_PACING_NONE);
}

/// RFC 5681, for a connection that got no memory. It needs only the socket's own fields.
static inline void control_without_core(struct sock *sk, const struct rate_sample *rs)
{
    struct tcp_sock *tp = tcp_sk(sk);
    const u8 state = state_of(sk);
    const u32 growth = 2 * rs->prior_in_flight >= tp->snd_cwnd ? rs->acked_sacked : 0;
    const u32 rtt_us = within(tp->srtt_us >> 3, 1, ~0U);
    u32 cwnd = tp->snd_cwnd;

    if (state == TCP_CA_CWR || state == TCP_CA_Recovery) {
        cwnd = within(cwnd, 1, tp->snd_ssthresh);
    }
    else if (cwnd < tp->snd_ssthresh) {
        cwnd = within(cwnd + growth, 1, tp->snd_ssthresh);
    }
    else {
        tp->snd_cwnd_cnt += growth;
        if (tp->snd_cwnd_cnt >= cwnd) {
            tp->snd_cwnd_cnt = 0;
            cwnd++;
        }
    }
    set_window_and_rate(sk, cwnd, 2000000ULL * cwnd * tp->mss_cache / rtt_us);
}

static inline void on_ack(struct sock *sk, const struct rate_sample *rs)
{
    const struct tcp_sock *tp = tcp_sk(sk);
    struct flow *flow = flow_of(sk);
    struct apogee_ack ack = {0};

    if (!flow) {
        control_without_core(sk, rs);
        return;
    }
    if (!flow->has_begun) {
        begin_if_due(sk, flow);
        return;
    }
    ack.now_us = tp->tcp_mstamp;
    ack.mss = tp->mss_cache;
    ack.delivered = tp->delivered - flow->delivered_before;
    ack.lost = tp->lost - flow->lost_before;
    ack.acked = rs->acked_sacked;
    ack.in_flight = in_flight(tp);
    ack.rtt_us = rs->rtt_us > 0 ? rs->rtt_us : 0;
    // No segment was answered, or it was sent before the core began.
    if (rs->prior_mstamp && tp->delivered - rs->prior_delivered <= ack.delivered) {
        ack.prior_delivered = rs->prior_delivered - flow->delivered_before;
        ack.interval_us = rs->interval_us > 0 ? rs->interval_us : 0;
    }
    ack.is_app_limited = rs->is_app_limited;
    ack.is_peer_limited = (s32)(tp->snd_una + tp->snd_wnd - tp->snd_nxt) < (s32)tp->mss_cache;
    if (flow->owes_mark)
        apogee_on_mark(&flow->core);
    flow->owes_mark = false;
    apogee_on_ack(&flow->core, &ack);
    if (flow->core.wants_path) {
        const struct peer peer = peer_of(sk);

        load_path(&peer, &flow->core.path);
        apogee_resume(&flow->core);
    }
    obey(sk, &flow->core);
}

static inline void on_state(struct sock *sk, u8 state)
{
    const struct tcp_sock *tp = tcp_sk(sk);
    struct flow *flow = running_flow(sk);

    if (!flow)
        return;
    // CWR stands for ECN or a full local queue, unless it ends at once. Then a tail loss probe has
    // repaired a loss that Linux does not count (RFC 8985 §7.4).
    if (state == TCP_CA_CWR) {
        flow->owes_mark = true;
    }
    else if (state < TCP_CA_CWR && flow->owes_mark) {
        flow->owes_mark = false;
        flow->lost_before--;
    }
    // A smaller MTU also leads to Loss, but only a timeout has just closed the window.
    else if (state == TCP_CA_Loss && tp->snd_cwnd == in_flight(tp) + 1) {
        apogee_on_timeout(&flow->core);
        obey(sk, &flow->core);
    }
}

static inline void on_event(struct sock *sk, enum tcp_ca_event event)
{
    struct flow *flow = event == CA_EVENT_TX_START ? flow_of(sk) : NULL;

    if (!flow)
        return;
    begin_if_due(sk, flow);
    if (flow->has_begun) {
        apogee_on_restart(&flow->core, tcp_sk(sk)->tcp_mstamp);
        obey(sk, &flow->core);
    }
}

static inline u32 on_undo(struct sock *sk)
{
    struct flow *flow = running_flow(sk);

    if (flow) {
        apogee_on_undo(&flow->core);
        obey(sk, &flow->core);
    }
    return tcp_sk(sk)->snd_cwnd;
}

/// The core answers a loss when it sees the count.
static inline u32 ssthresh_after_loss(struct sock *sk)
{
    const struct tcp_sock *tp = tcp_sk(sk);

    return flow_of(sk) ? tp->snd_ssthresh : within(tp->snd_cwnd / 2, 2, NO_SSTHRESH);
}

/// Linux's least burst of two segments would be a queue on a slow link. Bursts still grow with the
/// rate, to a millisecond's worth.
static inline u32 least_burst(struct sock *sk)
{
    return 1;
}

/// In windows. One is in flight, and under steady loss each of two rounds of repairs holds another.
static inline u32 send_buffer_factor(struct sock *sk)
{
    return 3;
}

#endif

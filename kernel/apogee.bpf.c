// SPDX-License-Identifier: MIT OR GPL-2.0-only
//
// Apogee as a BPF struct_ops, for Linux 6.10 or later.

#include "vmlinux.h"

#include <bpf/bpf_core_read.h>
#include <bpf/bpf_helpers.h>
#include <bpf/bpf_tracing.h>

// A function of BPF can take only five arguments, and cannot return a struct.
#define inline inline __attribute__((always_inline))
// The verifier walks a global function once. This one's loop on each path would exceed its limit.
#define AP_ROOT_LINKAGE __noinline
#define WRITE_ONCE(field, value) ((field) = (value))

static inline struct tcp_sock *tcp_sk(const struct sock *sk)
{
    return (struct tcp_sock *)sk;
}

#include "glue.h"

char LICENSE[] SEC("license") = "Dual MIT/GPL";

struct {
    __uint(type, BPF_MAP_TYPE_SK_STORAGE);
    __uint(map_flags, BPF_F_NO_PREALLOC);
    __type(key, int);
    __type(value, struct flow);
} apogee_flows SEC(".maps");

struct {
    __uint(type, BPF_MAP_TYPE_LRU_HASH);
    __uint(max_entries, MOST_PEERS);
    __type(key, struct peer);
    __type(value, struct apogee_path);
} apogee_paths SEC(".maps");

static struct flow *flow_of(struct sock *sk)
{
    return bpf_sk_storage_get(&apogee_flows, sk, NULL, 0);
}

static u8 state_of(struct sock *sk)
{
    return BPF_CORE_READ_BITFIELD((struct inet_connection_sock *)sk, icsk_ca_state);
}

static void load_path(const struct peer *peer, struct apogee_path *path)
{
    const struct apogee_path *found = bpf_map_lookup_elem(&apogee_paths, peer);

    if (found)
        *path = *found;
}

static void store_path(const struct peer *peer, const struct apogee_path *path)
{
    bpf_map_update_elem(&apogee_paths, peer, path, BPF_ANY);
}

SEC("struct_ops")
void BPF_PROG(apogee_start, struct sock *sk)
{
    bpf_sk_storage_delete(&apogee_flows, sk); // in case of a second call
    on_init(sk, bpf_sk_storage_get(&apogee_flows, sk, NULL, BPF_SK_STORAGE_GET_F_CREATE));
}

SEC("struct_ops")
void BPF_PROG(apogee_release, struct sock *sk)
{
    on_release(sk);
    bpf_sk_storage_delete(&apogee_flows, sk);
}

SEC("struct_ops")
void BPF_PROG(apogee_control, struct sock *sk, u32 ack, int flag, const struct rate_sample *rs)
{
    on_ack(sk, rs);
}

SEC("struct_ops")
void BPF_PROG(apogee_state, struct sock *sk, u8 state)
{
    on_state(sk, state);
}

SEC("struct_ops")
void BPF_PROG(apogee_event, struct sock *sk, enum tcp_ca_event event)
{
    on_event(sk, event);
}

SEC("struct_ops")
u32 BPF_PROG(apogee_undo, struct sock *sk)
{
    return on_undo(sk);
}

SEC("struct_ops")
u32 BPF_PROG(apogee_ssthresh, struct sock *sk)
{
    return ssthresh_after_loss(sk);
}

SEC("struct_ops")
u32 BPF_PROG(apogee_burst, struct sock *sk)
{
    return least_burst(sk);
}

SEC("struct_ops")
u32 BPF_PROG(apogee_buffer, struct sock *sk)
{
    return send_buffer_factor(sk);
}

SEC(".struct_ops")
struct tcp_congestion_ops apogee = {
    .name = "apogee",
    .init = (void *)apogee_start,
    .release = (void *)apogee_release,
    .cong_control = (void *)apogee_control,
    .set_state = (void *)apogee_state,
    .cwnd_event = (void *)apogee_event,
    .undo_cwnd = (void *)apogee_undo,
    .ssthresh = (void *)apogee_ssthresh,
    .min_tso_segs = (void *)apogee_burst,
    .sndbuf_expand = (void *)apogee_buffer,
};

// SPDX-License-Identifier: MIT OR GPL-2.0-only
//
// Apogee as a loadable module.

#include <linux/module.h>
#include <linux/random.h>
#include <linux/siphash.h>
#include <linux/slab.h>
#include <linux/version.h>
#include <net/tcp.h>

#include "glue.h"

#if BITS_PER_LONG < 64
#error "Apogee divides numbers of 64 bits, and so needs a 64-bit kernel"
#endif

#define PEERS_PER_BUCKET 4
#define BUCKETS (MOST_PEERS / PEERS_PER_BUCKET)

struct entry {
    struct peer peer;
    struct apogee_path path;
};

struct bucket {
    spinlock_t lock;
    struct entry entries[PEERS_PER_BUCKET]; ///< the one that was stored last comes first
};

static struct bucket *buckets;
static siphash_key_t secret; // so that no peer can choose whom it displaces
static struct kmem_cache *flows;

static struct bucket *bucket_of(const struct peer *peer)
{
    return &buckets[siphash(peer, sizeof(*peer), &secret) % BUCKETS];
}

/// PEERS_PER_BUCKET if it is not there.
static int place_in(const struct bucket *bucket, const struct peer *peer)
{
    int place = 0;

    while (place < PEERS_PER_BUCKET &&
           memcmp(&bucket->entries[place].peer, peer, sizeof(*peer)) != 0)
        place++;
    return place;
}

static void load_path(const struct peer *peer, struct apogee_path *path)
{
    struct bucket *bucket = bucket_of(peer);
    int place;

    spin_lock_bh(&bucket->lock);
    place = place_in(bucket, peer);
    if (place < PEERS_PER_BUCKET)
        *path = bucket->entries[place].path;
    spin_unlock_bh(&bucket->lock);
}

static void store_path(const struct peer *peer, const struct apogee_path *path)
{
    struct bucket *bucket = bucket_of(peer);
    int place;

    spin_lock_bh(&bucket->lock);
    for (place = min(place_in(bucket, peer), PEERS_PER_BUCKET - 1); place > 0; place--)
        bucket->entries[place] = bucket->entries[place - 1];
    bucket->entries[0] = (struct entry){*peer, *path};
    spin_unlock_bh(&bucket->lock);
}

/// A listener is never initialized, so its children inherit no pointer.
static struct flow **slot_of(struct sock *sk)
{
    return inet_csk_ca(sk);
}

static struct flow *flow_of(struct sock *sk)
{
    return *slot_of(sk);
}

static u8 state_of(struct sock *sk)
{
    return inet_csk(sk)->icsk_ca_state;
}

static void free_flow(struct sock *sk)
{
    if (flow_of(sk))
        kmem_cache_free(flows, flow_of(sk));
    *slot_of(sk) = NULL;
}

static void init(struct sock *sk)
{
    free_flow(sk); // in case of a second call
    *slot_of(sk) = kmem_cache_zalloc(flows, GFP_ATOMIC | __GFP_NOWARN);
    on_init(sk, flow_of(sk));
}

static void release(struct sock *sk)
{
    on_release(sk);
    free_flow(sk);
}

#if LINUX_VERSION_CODE >= KERNEL_VERSION(6, 10, 0)
static void control(struct sock *sk, u32 ack, int flag, const struct rate_sample *rs)
#else
static void control(struct sock *sk, const struct rate_sample *rs)
#endif
{
    on_ack(sk, rs);
}

static struct tcp_congestion_ops operations __read_mostly = {
    .name = "apogee",
    .owner = THIS_MODULE,
    .init = init,
    .release = release,
    .cong_control = control,
    .set_state = on_state,
    .cwnd_event = on_event,
    .undo_cwnd = on_undo,
    .ssthresh = ssthresh_after_loss,
    .min_tso_segs = least_burst,
    .sndbuf_expand = send_buffer_factor,
};

static void free_tables(void)
{
    kmem_cache_destroy(flows);
    kvfree(buckets);
}

static int __init load(void)
{
    int error = -ENOMEM;
    int i;

    flows = kmem_cache_create("tcp_apogee", sizeof(struct flow), 0, SLAB_HWCACHE_ALIGN, NULL);
    buckets = kvcalloc(BUCKETS, sizeof(*buckets), GFP_KERNEL);
    if (flows && buckets) {
        get_random_bytes(&secret, sizeof(secret));
        for (i = 0; i < BUCKETS; i++)
            spin_lock_init(&buckets[i].lock);
        error = tcp_register_congestion_control(&operations);
    }
    if (error)
        free_tables();
    return error;
}

static void __exit unload(void)
{
    tcp_unregister_congestion_control(&operations);
    free_tables();
}

module_init(load);
module_exit(unload);
MODULE_DESCRIPTION("Apogee, a TCP congestion control for satellite links");
MODULE_LICENSE("Dual MIT/GPL");

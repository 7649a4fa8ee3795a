"""The deployed senders that another is judged beside, and what all of them run on."""

RENO, CUBIC, BBR, BBR3 = DEPLOYED = ("sack", "cubic", "bbr", "bbr3")
# Large socket buffers, so that the sender's law decides and not the hosts' limits.
HOSTS = "tuned"
SEEDS = 5

"""The deployed senders that another is judged beside, and what all of them run on."""

RENO, CUBIC, BBR, BBR3 = DEPLOYED = ("sack", "cubic", "bbr", "bbr3")
BEST_OF = (CUBIC, BBR, BBR3)
# Large socket buffers, so that the sender's law decides and not the hosts' limits.
HOSTS = "tuned"
SEEDS = 5
PACKETS = 200_000  # the most in a run on a drawn link

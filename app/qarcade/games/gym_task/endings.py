"""Which endings are wins. A task seldom says, so its rewards are the clue."""

OUTCOMES = ("solved", "failed", "timeout")
SOLVED, FAILED, TIMEOUT, GOES_ON = range(4)


def is_win(final_reward: float, usual_reward: float) -> bool:
    """Where steps cost something, getting out unpunished is a win. Elsewhere it takes a prize."""
    return final_reward >= usual_reward if usual_reward < 0 else final_reward > usual_reward


def outcome_of_timeout(usual_reward: float) -> int:
    """Where every step pays, the aim is to last."""
    return SOLVED if usual_reward > 0 else TIMEOUT

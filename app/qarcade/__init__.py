"""Q-Arcade: learn reinforcement learning by watching it happen."""

"""Files: saved agents, maps and results. Nothing read from one is taken on trust."""

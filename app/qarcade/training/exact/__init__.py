"""The working parts of `training.solver`. For value iteration to read, see `training.planning`."""

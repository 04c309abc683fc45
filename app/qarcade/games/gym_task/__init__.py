"""Any Gymnasium task with discrete actions, as a game. `importing` puts the parts together."""

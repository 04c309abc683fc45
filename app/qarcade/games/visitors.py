"""Groups of rules, for presets that give a visiting rule other defaults than their own."""

ONE_STEP_SARSAS = ("sarsa", "expected-sarsa")
MULTI_STEP_SARSAS = ("n-step-sarsa", "sarsa-lambda")
SARSAS = (*ONE_STEP_SARSAS, *MULTI_STEP_SARSAS)
# These learn the value of the way that they really play, random moves and all.
ON_POLICY = (*SARSAS, "monte-carlo")
TABULAR = (*ON_POLICY, "q-learning", "double-q", "dyna-q")

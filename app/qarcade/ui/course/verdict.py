"""What a page says: before its run, and once it is known what happened."""

from qarcade.ui.course.conditions import Numbers, fill_in
from qarcade.ui.course.lesson import Answer, Challenge, Page, Prediction
from qarcade.ui.course.text_column import Passage, paragraphs
from qarcade.ui.kit.theme import BAD, GOLD, GOOD, MUTED
from qarcade.ui.kit.words import spaced

NAMES = {
    **{"agent": "the rule", "preset": "the senses", "map": "the map", "test": "the test"},
    **{"alpha": "α", "gamma": "γ", "epsilon": "ε", "trace_decay": "λ"},
    **{"alpha_halflife": "way of lowering α", "step_reward": "the reward for a step"},
}
UNUSUAL = "That is not what usually happens: luck plays a part in every run. Try it with new luck."


def introduction(page: Page) -> list[Passage]:
    passages = paragraphs(page.text)
    if page.equation:
        passages.append(Passage(page.equation, is_equation=True))
    passages += [Passage(meaning, MUTED, term=term) for term, meaning in page.terms.items()]
    return passages


def fairness(page: Page) -> str:
    """What the sides differ in, from the lesson's set-up and not from its words."""
    vary, *own = (NAMES.get(key, spaced(key)) for key in (page.vary, *page.own))
    besides = f", and each has its own {' and '.join(own)}" if own else ""
    return f"They differ in {vary}{besides}. All else is the same."


def on_prediction(
    page: Page, prediction: Prediction, guess: Answer, numbers: Numbers
) -> list[Passage]:
    happened = prediction.happened(numbers)
    if happened is guess:
        passages = [Passage("You were right.", GOOD, True)]
    else:
        passages = [Passage("Not this time.", GOLD, True)]
    passages += [Passage(prediction.question, MUTED), Passage(guess.text, term="You said")]
    if happened and happened is not guess:
        passages.append(Passage(happened.text, term="What happened"))
    passages += paragraphs(fill_in(page.result, numbers))
    why = fill_in(happened.why, numbers) if happened else ""
    return passages + paragraphs(why or UNUSUAL)


def on_challenge(page: Page, challenge: Challenge, numbers: Numbers) -> list[Passage]:
    result = paragraphs(fill_in(page.result, numbers))
    if challenge.is_met(numbers):
        why = paragraphs(fill_in(challenge.why, numbers))
        return [Passage("You did it.", GOOD, True), *result, *why]
    passages = [Passage("Not yet.", BAD, True), *result]
    if challenge.hint:
        passages.append(Passage(" ".join(fill_in(challenge.hint, numbers).split()), term="Hint"))
    return passages + introduction(page)

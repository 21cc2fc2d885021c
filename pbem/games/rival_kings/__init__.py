"""Rival Kings, after Adrian Adamescu."""

from pbem.gamekit.contract import Game
from pbem.games.rival_kings import (
    bot,
    chance,
    description,
    labels,
    narration,
    notation,
    planning,
    rules,
    rules_page,
    scene,
    scoring,
    state,
    view,
    vocabulary,
)
from pbem.language import N_

GAME = Game(
    key="rival-kings",
    title="Rival Kings",
    goal=N_(
        "Score the most points by collecting subjects and buildings that match, "
        "and stay clear of conflict markers."
    ),
    gist=N_("You play a character in secret, then use its actions to get coins and buy cards."),
    tip=N_("To begin, pick a character who can recruit or build, and buy cards that match."),
    shelf_order=1,
    edition=1,
    waits={2: 29, 3: 33, 4: 39},
    start=state.start,
    waiting=rules.waiting,
    sealed=rules.sealed,
    parse=notation.parse,
    legal=rules.legal,
    play=rules.play,
    roll=chance.roll,
    resolve=chance.resolve,
    over=rules.over,
    scores=scoring.scores,
    ends_round=rules.ends_round,
    view=view.view,
    bot=bot.choose,
    scene=scene.scene,
    describe=description.describe,
    prompt=description.prompt,
    explain=labels.explain,
    preview=labels.preview,
    narrate=narration.narrate,
    vocabulary=vocabulary.vocabulary,
    sample_turn=N_("recruit S1, build B2, done"),
    choices=notation.choices,
    explain_choice=labels.explain_choice,
    move_kind=planning.move_kind,
    deal=planning.deal,
    meaning=planning.meaning,
    plan_choices=planning.plan_choices,
    rules_facts=rules_page.facts,
    folder=__name__,
)

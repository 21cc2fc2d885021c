"""Conquest, after Christopher Kocan."""

from pbem.gamekit.contract import Game
from pbem.games.conquest import (
    bot,
    chance,
    description,
    drafting,
    labels,
    narration,
    notation,
    planning,
    rules,
    rules_page,
    scene,
    state,
    vocabulary,
)
from pbem.language import N_

GAME = Game(
    key="conquest",
    title="Conquest",
    goal=N_("Hold more of the world’s territories than your opponent after ten rounds."),
    gist=N_(
        "In each turn you attack neighbours with dice as often as you like, then place new units."
    ),
    tip=N_("To begin, attack only at good odds. Otherwise stop, and pile units into one place."),
    shelf_order=3,
    edition=1,
    waits={2: 19},
    start=state.start,
    waiting=rules.waiting,
    parse=notation.parse,
    legal=rules.legal,
    play=rules.play,
    roll=chance.roll,
    resolve=chance.resolve,
    redraw=lambda game, log, seat, dice: log,  # Dice that are not yet rolled are in no state.
    over=rules.over,
    scores=rules.scores,
    ends_round=rules.ends_round,
    view=state.view,
    bot=bot.choose,
    scene=scene.scene,
    describe=description.describe,
    prompt=description.prompt,
    explain=labels.explain,
    preview=labels.preview,
    narrate=narration.narrate,
    vocabulary=vocabulary.vocabulary,
    sample_turn=N_("attack peru brazil, stop, place 2 peru"),
    choices=notation.choices,
    explain_choice=labels.explain_choice,
    to_share=labels.to_share,
    draft=drafting.draft,
    shortcuts=drafting.shortcuts,
    next_turn=drafting.next_turn,
    meaning=planning.meaning,
    outline=labels.outline,
    rules_facts=rules_page.facts,
    folder=__name__,
)

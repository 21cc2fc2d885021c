"""Conquest, after Christopher Kocan."""

from pbem.gamekit.contract import Game
from pbem.games.conquest import (
    bot,
    drafting,
    rules,
    rules_page,
    scene,
    state,
    strong_bot,
    view,
    words,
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
    parse=rules.parse,
    legal=rules.legal,
    play=rules.play,
    roll=rules.roll,
    resolve=rules.resolve,
    redraw=lambda game, log, seat, dice: log,  # Dice that are not yet rolled are in no state.
    over=rules.over,
    scores=rules.scores,
    ends_round=rules.ends_round,
    view=view.view,
    bot=bot.choose,
    imagine=lambda view, seat, dice: view.position,
    evaluate=strong_bot.evaluate,
    candidates=strong_bot.candidates,
    effort=strong_bot.effort,
    scene=scene.scene,
    describe=words.describe,
    prompt=words.prompt,
    explain=words.explain,
    preview=words.preview,
    narrate=words.narrate,
    vocabulary=words.vocabulary,
    sample_turn=N_("attack peru brazil, stop, place 2 peru"),
    choices=drafting.choices,
    explain_choice=words.explain_choice,
    to_share=view.to_share,
    draft=drafting.draft,
    shortcuts=drafting.shortcuts,
    next_turn=drafting.next_turn,
    meaning=drafting.meaning,
    outline=words.outline,
    rules_facts=rules_page.facts,
    folder=__name__,
)

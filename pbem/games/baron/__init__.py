"""Baron, after Franz Gaudois."""

from pbem.gamekit.contract import Game, Variant
from pbem.games.baron import (
    bot,
    drafting,
    honour,
    news,
    obstacles,
    rules,
    rules_page,
    state,
    strong_bot,
    view,
    words,
)
from pbem.games.baron.picture import fights, scene
from pbem.language import N_

GAME = Game(
    key="baron",
    title="Baron",
    goal=N_(
        "Win the most honour by surrounding your knights with six rich tiles, "
        "so that they found baronies."
    ),
    gist=N_("In each turn you take a tile, lay a tile, and may put a knight on a meadow."),
    tip=N_("To begin, take the free tile, lay a meadow, and put a knight on it."),
    shelf_order=2,
    edition=1,
    waits={2: 72, 3: 72, 4: 72, 5: 70},
    variants={
        "short": Variant(
            title=N_("short game"),
            gist=N_("A house variant with the same rules and fewer than half the tiles."),
            changes={"start": state.start_short, "waits": {2: 30, 3: 30, 4: 32, 5: 30}},
        )
    },
    start=state.start,
    waiting=rules.waiting,
    parse=rules.parse,
    legal=rules.legal,
    play=rules.play,
    roll=rules.roll,
    resolve=rules.resolve,
    redraw=view.redraw,
    over=rules.over,
    scores=rules.scores,
    ends_round=rules.ends_round,
    view=view.view,
    bot=bot.choose,
    imagine=strong_bot.imagine,
    evaluate=strong_bot.evaluate,
    horizon=strong_bot.HORIZON,
    candidates=strong_bot.candidates,
    effort=strong_bot.effort,
    scene=scene.scene,
    wide_scene=scene.wide_scene,
    has_emblems=True,
    describe=words.describe,
    prompt=words.prompt,
    explain=words.explain,
    preview=words.preview,
    narrate=words.narrate,
    illustrate=fights.illustrate,
    recap=news.recap,
    score_parts=honour.score_parts,
    vocabulary=words.vocabulary,
    sample_turn=N_("take 1, lay forest N13, knight N14"),
    choices=drafting.choices,
    explain_choice=words.explain_choice,
    draft=drafting.draft,
    shortcuts=drafting.shortcuts,
    ends_turn=drafting.ends_turn,
    next_turn=drafting.next_turn,
    meaning=drafting.meaning,
    obstacle=obstacles.obstacle,
    outline=words.outline,
    rules_facts=rules_page.facts,
    folder=__name__,
)

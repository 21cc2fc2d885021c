"""A game's variants and the bots' levels, in words."""

from pbem.gamekit.contract import AnyGame
from pbem.gamekit.levels import Level
from pbem.language import _


def variant_lines(game: AnyGame) -> list[str]:
    """Return a line that says which variant this is, if it is one."""
    if game.variant is None:
        return []
    variant = game.variants[game.variant]
    return [_("Variant: %(title)s.", title=_(variant.title)) + " " + _(variant.gist)]


def level_names() -> dict[str, str]:
    return {Level.EASY: _("easy"), Level.NORMAL: _("normal"), Level.STRONG: _("strong")}

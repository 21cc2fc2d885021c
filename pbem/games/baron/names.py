"""What players call the tiles and the amounts."""

from pbem.games.baron.state import FACE_DOWN, TERRAINS
from pbem.language import N_, _, number_text

_TERRAINS = {
    "meadow": N_("meadow"),
    "vineyard": N_("vineyard"),
    "quarry": N_("quarry"),
    "lake": N_("lake"),
    "forest": N_("forest"),
    "field": N_("field"),
    "village": N_("village"),
    "marsh": N_("marsh"),
    "ruin": N_("ruin"),
}


def terrain(key: str) -> str:
    return _("face down") if key == FACE_DOWN else _(_TERRAINS[key])


def signed(value: int) -> str:
    return f"+{value}" if value > 0 else number_text(value)


def valued(key: str) -> str:
    """Return a terrain's name with its value, such as `forest (+2)`."""
    return terrain(key) if key == FACE_DOWN else f"{terrain(key)} ({signed(TERRAINS[key].value)})"


def price(honour: int) -> str:
    return _("%(honour)d honour", honour=honour) if honour else _("free")

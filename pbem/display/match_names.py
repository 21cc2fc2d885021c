"""A short name for each match, which people can say in any language."""

import zlib

_STAR_NAMES = """
Adhara Albireo Alcor Algol Alioth Alkes Almach Alnair Altair Aludra Ankaa Antares Arneb Atlas
Atria Avior Capella Castor Chara Deneb Electra Elnath Enif Furud Gemma Hadar Hamal Izar Kochab
Maia Markab Meissa Menkar Merak Merope Mimosa Mintaka Mira Mirach Mizar Naos Nashira Nekkar Nihal
Nunki Polaris Pollux Porrima Procyon Regulus Rigel Sabik Sadira Saiph Sargas Shaula Sirius Spica
Tarazed Tegmine Thuban Vega Wezen Zaurak
"""
_STARS = _STAR_NAMES.split()


def short_name(match_id: str) -> str:
    """Return one of 5,760 names, such as `Vega 42`."""
    number, star = divmod(zlib.crc32(match_id.encode()), len(_STARS))
    return f"{_STARS[star]} {10 + number % 90}"

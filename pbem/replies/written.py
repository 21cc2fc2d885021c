"""What a person wrote, and which of our mails they answered."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Origin:
    player_id: int
    seat_id: int | None = None
    step: int | None = None
    link_generation: int = field(kw_only=True, repr=False)
    """Not in the repr, which is part of the stored fingerprints of mail."""
    notice_id: int | None = field(default=None, kw_only=True, repr=False)
    is_gone: bool = field(default=False, kw_only=True, repr=False)
    """Whether the mail has been pruned, or undone by a restore. Then nothing may act on it."""


@dataclass(frozen=True)
class OwnText:
    lines: list[str]
    was_cut: bool
    pasted: list[str]
    """The labels of our buttons among them, which may be quoted or meant."""

"""Divisions: everyone plays a fixed schedule, and some go up and down after each season."""

from pbem.language import N_, _, ngettext
from pbem.leagues.formats.contract import Field, Format, Outlook, Pairing
from pbem.leagues.formats.divisions.schedule import schedule
from pbem.leagues.standings import Line, standings
from pbem.leagues.terms import SeasonTerms


class Divisions(Format):
    key = "divisions"
    title = N_("League")
    gist = N_("You meet the others in your division, and go up or down after each season.")
    invitation = N_("%(name)s invites you to a league of %(game)s")
    is_tiered = strikes_dropouts = True

    def next_fixtures(self, field: Field) -> list[Pairing]:
        if field.fixtures:
            return []
        ids, terms = [entry.id for entry in field.entries], field.terms
        seatings = schedule(len(ids), terms.seats_per_match, terms.double)
        return [Pairing([ids[number] for number in seating]) for seating in seatings]

    def standings(self, field: Field) -> list[Line]:
        return standings(field.entries, field.fixtures)

    def outlook(self, terms: SeasonTerms, players: int) -> Outlook:
        once = players - 1 if terms.seats_per_match == 2 else terms.seats_per_match
        matches = once * (1 + terms.double)
        return Outlook(matches, matches, -(-matches // terms.at_once))

    def rules(self, terms: SeasonTerms) -> list[str]:
        at_once = ngettext(
            "You have %(num)d match at a time.",
            "You have up to %(num)d matches at once.",
            terms.at_once,
        )
        rules = [_schedule_text(terms), at_once]
        if terms.seasons != 1:
            rules.append(_up_and_down_text(terms))
        return rules


def _schedule_text(terms: SeasonTerms) -> str:
    if terms.seats_per_match > 2:
        count = terms.seats_per_match * (1 + terms.double)
        return _("You play %(count)d matches in a season.", count=count)
    if terms.double:
        return _("You meet everyone in your division twice.")
    return _("You meet everyone in your division once.")


def _up_and_down_text(terms: SeasonTerms) -> str:
    if not terms.up_and_down:
        return _("Nobody is promoted or relegated.")
    return ngettext(
        "After a season %(num)d goes up, and %(num)d down. Newcomers start at the bottom.",
        "After a season up to %(num)d go up, and as many down. Newcomers start at the bottom.",
        terms.up_and_down,
    )

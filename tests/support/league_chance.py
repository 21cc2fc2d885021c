"""What may happen to a league, chosen by seeded chance. Whatever is refused changes nothing."""

from contextlib import suppress

from pbem.db.tables import IncidentKind, Membership, Player
from pbem.errors import RefusedError
from pbem.leagues import rulings
from pbem.leagues.context import edit_league
from pbem.leagues.members import joining, organiser_actions, substitutes
from pbem.matches.context import edit_match, is_playing
from pbem.matches.incidents import leave
from pbem.players.contacts import Contact
from tests.support.league import CAST
from tests.support.world import address


def rule_at_random(world, league, chance):
    with suppress(RefusedError), edit_league(world.site, league.id) as context:
        division = chance.choice(context.divisions(context.seasons[-1]))
        if not division.fixtures:
            return
        fixture, by = _often_a_ruled_or_lost_one(division, chance), context.organisers()[0]
        ruling = rulings.RulingContext.open(context, fixture.id, by, "Because")
        if fixture.is_set:
            rulings.undo_result(ruling)
        elif fixture.places and chance.random() < 0.4:
            rulings.play_anew(ruling)
        else:
            rulings.set_result(ruling, [chance.randint(1, 2) for _seat in fixture.entries])


def leave_or_return(world, league, chance):
    with suppress(RefusedError), edit_league(world.site, league.id) as context:
        member, by = chance.choice(context.members()), context.organisers()[0]
        if member.state in (Membership.REMOVED, Membership.DROPPED):
            organiser_actions.take_back_into_season(context, by, member, "Sorry")
        elif chance.random() < 0.5:
            organiser_actions.remove(context, by, member, "Rude")
        else:
            joining.withdraw(context, member)


def substitute_at_random(world, league, chance):
    with suppress(RefusedError), edit_league(world.site, league.id) as context:
        division, by = (
            chance.choice(context.divisions(context.seasons[-1])),
            context.organisers()[0],
        )
        name = CAST[len(context.members())]
        entry_id = chance.choice(list(division.entries))
        substitutes.offer_place(context, by, entry_id, Contact(address(name), name), "Ill")
        member = context.members()[-1]
        substitutes.take_place(context, member, context.session.get_one(Player, member.player_id))


def forfeit_at_random(world, league, chance):
    """Someone loses up to two of their matches on time."""
    name = chance.choice([name for names in league.divisions for name in names] or ["nobody"])
    for running in league.matches(name)[:2]:
        with edit_match(world.site, running.id) as match:
            if name in match.names and is_playing(seat := match.seats[match.names.index(name)]):
                leave(match, seat, IncidentKind.FORFEITED)


def finish_at_random(_world, league, chance):
    for match in league.matches():
        if chance.random() < 0.5:
            league.decide(match, chance.sample(CAST, len(CAST)))


def _often_a_ruled_or_lost_one(division, chance):
    telling = [one for one in division.fixtures if one.is_set or one.forfeits]
    return chance.choice(telling if telling and chance.random() < 0.5 else division.fixtures)

"""The mails about who is in a league, to its members and its organisers."""

from collections import defaultdict
from datetime import date, timedelta

from pbem.display.league_tables import LeagueTable
from pbem.display.league_terms import first_play
from pbem.language import N_, _, listed
from pbem.leagues.membership import known_as
from pbem.leagues.news import News, organiser_ids
from pbem.leagues.organisers import organiser_token
from pbem.mail.letters.context import LetterContext
from pbem.mail.letters.league_parts import league_letter, table_blocks, welcome_back
from pbem.mail.letters.letter import Aside, Block, Buttons, Letter, Link, Text
from pbem.mail.letters.match_parts import yes_or_no
from pbem.store.tables import Division, Entry, Membership, Organiser, Player
from pbem.store.times import end_of_day
from pbem.store.tokens import Purpose

_MOST_NAMES = 200
# A heading and a text for each, to the person whom it is about.
_TO_THEM = {
    News.REMOVED: (
        N_("You are no longer in the league"),
        N_("%(by)s has removed you from the league."),
    ),
    News.BACK_IN_THE_SEASON: (
        N_("You are back in the season"),
        N_("Your results count, and the matches that were given away are played after all."),
    ),
    News.TAKEN_BACK: (N_("You are back in the league"), N_("%(by)s has taken you back.")),
    News.SITS_OUT: (
        N_("You sit out the next season"),
        N_("%(by)s has noted that for you. If you would rather play, you can change it."),
    ),
    News.PLAYS_ON: (
        N_("You play the next season"),
        N_("%(by)s has noted that you won’t sit it out after all."),
    ),
    News.UNINVITED: (
        N_("Your invitation was withdrawn"),
        N_("%(by)s has withdrawn your invitation. There is nothing for you to do."),
    ),
    News.PLACE_GONE: (
        N_("No substitute is needed any more"),
        N_("The place that you were asked to take is no longer free. Thank you all the same!"),
    ),
    News.ORGANISER_ASKED: (
        N_("Will you help to organise?"),
        N_("%(by)s asks you to be the second organiser. Nothing happens unless you say yes."),
    ),
    News.ORGANISER_UNASKED: (
        N_("No second organiser is needed"),
        N_("%(by)s no longer asks you to organise this league. There is nothing for you to do."),
    ),
    News.ORGANISER_REMOVED: (
        N_("You are no longer an organiser"),
        N_("%(by)s has removed you as an organiser of this league."),
    ),
    News.HANDED_OVER: (
        N_("The league is in your hands"),
        N_("%(by)s has stopped organising, so you now run this league."),
    ),
}
# The same, to everyone else.
_TO_OTHERS = {
    News.LEFT: (N_("%(name)s has left"), N_("%(name)s has left the league.")),
    News.OUT: (
        N_("%(name)s is out"),
        N_("%(name)s has forfeited two matches on time, and is out."),
    ),
    News.REMOVED: (N_("%(name)s is out"), N_("%(by)s has removed %(name)s from the league.")),
    News.BACK_IN_THE_SEASON: (
        N_("%(name)s is back in the season"),
        N_(
            "Results against %(name)s count, and matches that were given away are played after all."
        ),
    ),
    News.RECOUNTED: (
        N_("The table has changed"),
        N_("A ruling has changed how much %(name)s has played."),
    ),
    News.TAKEN_BACK: (
        N_("%(name)s is back"),
        N_("%(by)s has taken %(name)s back."),
    ),
    News.SITS_OUT: (
        N_("%(name)s sits out"),
        N_("%(by)s has let %(name)s sit out the next season."),
    ),
    News.PLAYS_ON: (
        N_("%(name)s plays on"),
        N_("%(by)s has put %(name)s in the next season after all."),
    ),
    News.SUBSTITUTE_YES: (N_("%(name)s said yes"), N_("%(name)s has taken over from %(other)s.")),
    News.SUBSTITUTE_NO: (
        N_("%(name)s said no"),
        N_("%(name)s won’t take over from %(other)s. You can ask someone else."),
    ),
    News.REOPENED: (
        N_("The season goes on"),
        N_("After a ruling, a match is still to be played."),
    ),
    News.CLOSED: (N_("The league is closed"), N_("%(by)s has closed the league. Its tables stay.")),
    News.TOO_FEW: (
        N_("Too few players for a season"),
        N_("We will try again each week. You can invite more players, or close the league."),
    ),
    News.ORGANISER_YES: (
        N_("%(name)s said yes"),
        N_("%(name)s now organises the league with you."),
    ),
    News.ORGANISER_NO: (
        N_("No second organiser yet"),
        N_("The person whom you asked to be the second organiser said no."),
    ),
    News.HANDED_OVER: (
        N_("%(name)s now runs the league"),
        N_("%(by)s has handed the league over to %(name)s."),
    ),
    News.NO_ORGANISER: (
        N_("The league has no organiser"),
        N_(
            "Its organiser has left this site. The league goes on by itself, and the site’s "
            "operator can help."
        ),
    ),
}
_OWN_CHOICES = (News.LEFT, News.SUBSTITUTE_NO, News.ORGANISER_NO)
_ACCOUNT_CLOSED = N_("%(name)s can’t take part"), N_("%(name)s no longer plays on this site.")


def news(context: LetterContext) -> Letter | None:
    details = context.notice.details
    if "news" not in details:  # It was queued by the first release.
        return _plain(context, News.TOO_FEW) if details["too_few"] else _named_as_organiser(context)
    if details["news"] == News.ANSWERS:
        return _answers(context)
    return _plain(context, News(details["news"]))


def out(context: LetterContext) -> Letter | None:
    member = context.league.member(context.player.id)
    if member is None or member.state != Membership.DROPPED:
        return None
    text = _(
        "Your time ran out for good in two matches, so we have taken you out of the league, and "
        "nobody is waiting for you."
    )
    return league_letter(context, _("You are out for now"), [Text(text), *welcome_back(context)])


def _named_as_organiser(context: LetterContext) -> Letter:
    blocks = [Text(_("Sign in with this address to steer the league.")), _organise_button(context)]
    return league_letter(context, _("You are now an organiser"), blocks)


def _plain(context: LetterContext, what: News) -> Letter | None:
    details, league = context.notice.details, context.league
    is_own = details.get("about") == context.player.id
    wording = (_TO_THEM if is_own else _TO_OTHERS).get(what)
    if what in _OWN_CHOICES and context.session.get_one(Player, details["about"]).banned:
        wording = _ACCOUNT_CLOSED
    entry = context.session.get(Entry, details["entry"]) if details.get("entry") else None
    if wording is None or (entry and entry.out == (what == News.BACK_IN_THE_SEASON)):
        return None
    roles = {"name": details.get("about"), "by": details.get("by"), "other": details.get("other")}
    words = {role: _name(context, player_id) for role, player_id in roles.items() if player_id}
    heading, text = (_(message, **words) for message in wording)
    organises = context.player.id in organiser_ids(league)
    blocks: list[Block] = [Text(text)]
    if details.get("reason") and (is_own or organises):
        blocks.append(Aside([_("The reason: %(reason)s", reason=details["reason"])]))
    if entry and not is_own:
        blocks += _consequences(context, entry, words["name"])
    if (more := _more(context, what, is_own)) is None:
        return None
    if organises:
        more.append(_organise_button(context))
    if is_own and what in (News.UNINVITED, News.PLACE_GONE, News.ORGANISER_UNASKED):
        return Letter(f"{league.row.name}: {heading}", league.row.name, heading, blocks)
    return league_letter(context, heading, [*blocks, *more])


def _more(context: LetterContext, what: News, is_own: bool) -> list[Block] | None:
    """Return what else the news says, or None if it is no longer true."""
    league = context.league
    if what == News.ORGANISER_ASKED:
        asked = context.session.get(Organiser, (league.id, context.player.id))
        url = context.url(
            Purpose.ORGANISER, organiser_token(context.site, context.player, league.id)
        )
        blocks = [Buttons([Link(_("Answer"), url)]), *yes_or_no(context)]
        return blocks if asked and not asked.accepted else None
    if what == News.NO_ORGANISER and league.organisers():
        return None
    if what == News.REOPENED:
        later = [Text(_("The next season starts later."))] if league.has_next_season else []
        return [*later] if league.running_season else None
    if what == News.CLOSED and league.running_season:
        return [Text(_("The running season is played out, and no other follows."))]
    if what == News.TAKEN_BACK and is_own:
        return [Text(first_play(league, has_joined=True))]
    return []


def _consequences(context: LetterContext, entry: Entry, name: str) -> list[Block]:
    """Say what someone's going out, or coming back, does to the table."""
    league, row = context.league, context.session.get_one(Division, entry.division_id)
    season = next(season for season in league.seasons if season.id == row.season_id)
    table = table_blocks(context, LeagueTable.of(league.results(season, Division.id == row.id)[0]))
    if not (entry.out and league.format.strikes_dropouts):
        return table
    if entry.struck:
        rule = _(
            "%(name)s had finished fewer than half of the matches. So all results against "
            "%(name)s are struck, for everyone, wins too.",
            name=name,
        )
    else:
        rule = _("The results of %(name)s stand, and the other matches count as lost.", name=name)
    return [Text(rule), *table]


def _answers(context: LetterContext) -> Letter | None:
    league, answers = context.league, defaultdict(list)
    day = date.fromisoformat(context.notice.details["day"])
    since, until = (end_of_day(last, league.row.zone) for last in (day - timedelta(days=1), day))
    for member in league.members(Membership.ACTIVE, Membership.DECLINED):
        is_new = member.answered_at and since <= member.answered_at < until
        if is_new and member.player_id != context.player.id:
            answers[member.state, member.sits_out].append(member.player_id)
    labels = {
        (Membership.ACTIVE, False): _("Will play"),
        (Membership.ACTIVE, True): _("Will sit out the next season"),
        (Membership.DECLINED, False): _("Said no"),
    }
    lines = [
        f"{label}: {_some(context, answers[key])}" for key, label in labels.items() if answers[key]
    ]
    if not lines:
        return None
    if silent := len(league.members(Membership.INVITED)):
        lines.append(_("No answer yet: %(count)d", count=silent))
    return league_letter(context, _("New answers"), [Aside(lines), _organise_button(context)])


def _some(context: LetterContext, player_ids: list[int]) -> str:
    names = [_name(context, player_id) for player_id in player_ids[:_MOST_NAMES]]
    more = len(player_ids) - len(names)
    return listed([*names, _("%(count)d more", count=more)] if more else names)


def _name(context: LetterContext, player_id: int) -> str:
    league, name = context.league, context.league.name(player_id)
    member, player = league.member(player_id), context.session.get_one(Player, player_id)
    is_organiser = player_id == context.notice.details.get("by") or player_id in organiser_ids(
        league
    )
    return known_as(member, player, name) if member and not is_organiser else name


def _organise_button(context: LetterContext) -> Block:
    url = context.public_url("leagues", context.league.id, "organise")
    return Buttons([Link(_("Organise the league"), url)])

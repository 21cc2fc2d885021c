"""`pbem demo`: a throwaway site on which some weeks have really been played."""

import random
import secrets
import tempfile
from contextlib import closing
from dataclasses import replace
from datetime import timedelta

import click
from sqlmodel import col, select

from pbem.cli.listener import listen
from pbem.cli.matches import language_option
from pbem.cli.serving import host_option, own_address, port_option, serve_site
from pbem.cli.startup import start_logging
from pbem.db import mails
from pbem.db.notices import notices_to_change, queued_notice, settle
from pbem.db.tables import Match, MatchStatus, Notice, NoticeStatus, Via
from pbem.db.tokens import Purpose
from pbem.gamekit.dice import Dice
from pbem.gamekit.levels import Level
from pbem.games import all_games
from pbem.language import _, speaking
from pbem.leagues.context import edit_league
from pbem.leagues.formats import FORMATS
from pbem.leagues.formats.ladder.challenges import set_pairing
from pbem.leagues.founding import NewLeague, create_by_command
from pbem.leagues.seasons import start_season
from pbem.leagues.sweep import sweep_leagues
from pbem.leagues.terms import SeasonTerms
from pbem.mail.outgoing.mailbox import mailbox_key
from pbem.matches.bots import play_due_bots
from pbem.matches.context import edit_match
from pbem.matches.moving import play_moves
from pbem.matches.starting import start_at_once
from pbem.matches.terms import DEFAULT_CLOCK, ClockTerms, Terms
from pbem.matches.turn_mail import queue_turn_mail
from pbem.players.contacts import Contact, enrol
from pbem.players.profiles import introduce, player_for
from pbem.players.signing_in import one_time_token
from pbem.settings import load_settings
from pbem.site import Site, open_site
from pbem.times import system_time

_DAYS = 24


@click.command()
@host_option
@port_option
@language_option
def demo(host: str, port: int, language: str) -> None:
    """Serve a throwaway site, with a league, a cup, a ladder, and turns waiting."""
    start_logging()
    with speaking(language):
        visitor = _cast()[0]
    listener = listen(host, port)
    base_url = own_address(host, listener.getsockname()[1])
    with tempfile.TemporaryDirectory(prefix="pbem-demo-") as data:
        # No setting of the real site's reaches it, so it can mail nobody.
        settings = {"PBEM_DATA": data, "PBEM_BASE_URL": base_url, "PBEM_OPERATOR": visitor.address}
        site = open_site(load_settings(settings))
        with closing(site.db):
            click.echo("Playing a few weeks…", err=True)
            with speaking(language):
                _play_some_weeks(site)
            lines = [
                f"Play as {visitor.name}: {base_url}/in/{_sign_in_token(site, visitor.address)}",
                f"Everyone's mail: {base_url}/mailbox/{mailbox_key(site)}",
                "All of it is gone when you press Ctrl+C.",
            ]
            serve_site(site, listener, base_url, lines)


def _cast() -> list[Contact]:
    """Return the league's members. The first is the visitor."""
    # Translators: eight first names for the demo, in ASCII, as each also makes an address.
    names = _("Ada Ben Cy Dee Eve Flo Gus Hal").split()
    return [Contact(f"{name.lower()}@example.org", name) for name in names]


def _play_some_weeks(site: Site) -> None:
    days_ago, cast = _DAYS, _cast()
    visitor = cast[0]
    site.entropy = random.Random(1).randbytes  # So that every demo is in mid-season.
    site.now = lambda: system_time() - timedelta(days=days_ago)
    shortest = min(all_games().values(), key=lambda game: game.waits[2])
    terms = SeasonTerms(shortest.key, division=4, up_and_down=1, at_once=1, clock="7d")
    names = _("Tuesday Club"), _("Winter Cup"), _("Club Ladder")
    for name, key in zip(names, FORMATS, strict=False):
        new_league = NewLeague(name, replace(terms, format=key), cast)
        with edit_league(site, create_by_command(site, new_league, visitor.address)) as league:
            start_season(league)
            for member in league.members()[2::3]:
                set_pairing(league, member, True)
    with site.db.writing() as session:
        introduce(enrol(session, visitor), visitor.name or "", "UTC")
    while days_ago:
        sweep_leagues(site)
        for match_id in _running_match_ids(site):
            _play_turns(site, match_id, 2)
        days_ago -= 1
    sweep_leagues(site)
    for game in all_games().values():
        bots = [Level.NORMAL] * min(2, game.player_counts[-1] - 1)
        match_id = start_at_once(
            site, Terms(game.key, ClockTerms.parse(DEFAULT_CLOCK)), [visitor, *bots]
        )
        _play_turns(site, match_id, game.waits[2] // 7)
    _mail_only_the_waiting_turns(site)
    site.entropy = secrets.token_bytes


def _running_match_ids(site: Site) -> list[str]:
    with site.db.reading() as session:
        ids = select(Match.id).where(Match.status == MatchStatus.RUNNING)
        return list(session.exec(ids.order_by(col(Match.created_at))))


def _play_turns(site: Site, match_id: str, count: int) -> None:
    for _turn in range(count):
        with edit_match(site, match_id) as match:
            game = match.game
            for number in match.awaited[:1]:
                turn = match.turns[number]
                while turn.stopped_at is None:
                    view, legal = game.view(match.state, number), game.legal(match.state, number)
                    move = game.bot(view, legal, Dice(match_id, match.step))
                    play_moves(match, number, match.step, [move], Via.API)
        play_due_bots(site, match.session)


def _mail_only_the_waiting_turns(site: Site) -> None:
    """Drop the mail of the weeks that were played, and queue one for each waiting turn."""
    with site.db.writing() as session:
        for notice in notices_to_change(session, col(Notice.due_at).is_not(None)):
            settle(notice, NoticeStatus.DROPPED, site.now())
    for match_id in _running_match_ids(site):
        with edit_match(site, match_id) as match:
            for number in match.awaited:
                queue_turn_mail(match, match.turns[number], "demo")


def _sign_in_token(site: Site, address: str) -> str:
    with site.db.writing() as session:
        visitor = player_for(session, address)
        notice = queued_notice(session, site.now(), mails.SignIn(), visitor.id, None)
        return one_time_token(site, Purpose.SIGN_IN, visitor, notice)

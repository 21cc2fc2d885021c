"""The site. The folders hold the views, and the files beside them what all views use."""

from collections.abc import MutableMapping
from typing import Any

from flask import Flask
from flask.json.provider import DefaultJSONProvider
from flask.templating import Environment
from flask_wtf.csrf import generate_csrf

from pbem.display import times
from pbem.display.match_terms import level_names, turn_promise, variant_lines
from pbem.display.scoreboard import leaders_first
from pbem.display.templating import configure_templates, template_loader
from pbem.display.zones import city_of, zone_options, zone_text
from pbem.language import listed, number_text
from pbem.leagues.formats.divisions.words import points_text
from pbem.matches.starting import counts_text
from pbem.matches.terms import USUAL_CLOCKS
from pbem.players.invitation_limits import LONGEST_NOTE
from pbem.players.profiles import gets_mail, shown_name
from pbem.site import Site
from pbem.times import day_ending
from pbem.web import api, compression, errors, guards, languages, static_files, visibility
from pbem.web.account import own_data, settings, sign_in, unsubscribing, vacation
from pbem.web.actions import new_form_id
from pbem.web.club import health, home, learning, mailbox, operator, texts
from pbem.web.cookies import current_player, is_signed_in
from pbem.web.current import SITE, end_reading
from pbem.web.leagues import (
    enrolling,
    joining,
    league_page,
    members,
    new_league,
    organising,
    profiles,
    ruling,
    second_organiser,
)
from pbem.web.matches import guests, hosting, open_tables, seat_forms, seats, spectators
from pbem.web.matches.boards import decorative_svg, emblem_svg
from pbem.web.responses import kept_for_page

_BLUEPRINTS = (
    *(languages, guards, errors, visibility, api),
    *(home, texts, learning, operator, health),
    *(sign_in, settings, own_data, vacation, unsubscribing),
    *(hosting, guests, open_tables, seats, seat_forms, spectators),
    *(league_page, profiles, new_league, joining, organising, members, ruling),
    *(second_organiser, enrolling),
)


class _UnsortedJson(DefaultJSONProvider):
    sort_keys = False


class _Templates(Environment):
    def make_globals(self, d: MutableMapping[str, Any] | None) -> dict[str, Any]:
        """Return a plain dict. Every import in a page walks through it, and a ChainMap is slow."""
        return {**self.globals, **(d or {})}


def create_app(site: Site) -> Flask:
    app = Flask(__name__, static_url_path=static_files.url_path(), template_folder=None)
    app.jinja_environment = _Templates
    app.extensions[SITE] = site
    app.config.update(guards.flask_config(site))
    app.session_interface = guards.UncachedCookies()
    compression.compress_answers(app)
    app.teardown_request(end_reading)
    app.context_processor(kept_for_page)
    app.json = _UnsortedJson(app)
    app.jinja_loader = template_loader()
    configure_templates(app.jinja_env)
    app.jinja_env.globals.update(
        csrf_token=generate_csrf,
        new_form_id=new_form_id,
        current_player=current_player,
        is_signed_in=is_signed_in,
        seat_emblem=emblem_svg,
        level_names=level_names,
        variant_lines=variant_lines,
        gets_mail=gets_mail,
        turn_promise=turn_promise,
        longest_note=LONGEST_NOTE,
        usual_clocks=USUAL_CLOCKS,
        zone_options=zone_options,
    )
    app.jinja_env.filters.update(
        moment=times.moment_text,
        deadline=lambda moment, reader: times.deadline_text(moment, reader, site.now()),
        span=times.span_text,
        clock=times.clock_text,
        brief_clock=times.brief_clock_text,
        zone=zone_text,
        city=city_of,
        counts=counts_text,
        svg=decorative_svg,
        day=times.day_text,
        points=points_text,
        day_ending=day_ending,
        leaders_first=leaders_first,
        number=number_text,
        listed=listed,
        name=shown_name,
    )
    for module in _BLUEPRINTS:
        app.register_blueprint(module.blueprint)
    if site.settings.smtp is None:
        app.register_blueprint(mailbox.blueprint)
    return app

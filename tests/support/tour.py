"""A walk past every kind of page and mail. It yields a name and the sight."""

import io
from contextlib import closing

from sqlmodel import select

from pbem.db.notices import settle
from pbem.db.tables import LogEntry, Match, Notice, NoticeStatus
from pbem.games import all_games
from pbem.mail.outgoing.mailbox import mailbox_key
from tests.support.chromium import serving
from tests.support.league import CAST, League
from tests.support.world import World, address

CLUB = {
    "name": "Meeple Ulm",
    "imprint": "Meeple Ulm\nMarktplatz 1\n89073 Ulm\n\n## E-Mail\n<club@example.org>\n\n"
    "| Vorstand | Vereinsregisternummer | Datenschutzbeauftragte |\n|-|-|-|\n| Ada | 1234 | Ben |",
    "privacy": "…",
    "contact": "club@example.org",
}
WELCOME = {
    "en": "We meet on **Fridays at seven**, in the old library.\n\n## Soon\n\nOur winter cup",
    "de": "Spieler*innen und Zuschauer*innen: **freitags um sieben**.\n\n## Bald\n\nWinterpokal",
}
NOTE = {"en": "My revenge for Friday!", "de": "Revanche für Freitag?"}
LONG_NAMES = {
    "Max": "Maximiliane Oberhuber",
    "Karl": "Karl-Friedrich Lüdenscheidt",
    "Anne": "Annegret Schwarzenberger",
    "Hans": "Hans-Jürgen Wohlgemuth",
}


def tour(folder, smtp, language):
    settings = {"PBEM_BASE_URL": "", "PBEM_OPERATOR": address("Op")}
    world = World(folder / "live", smtp, 5, language, **settings)
    world.set_club(**CLUB, welcome=WELCOME[language])
    with closing(world.site.db), serving(world):
        yield from _arriving(world)
        yield from _finding_opponents(world)
        for key in all_games():
            yield from _playing(world, key)
        yield from _running_late(world)
        yield from _replying(world)
        yield from _league(world)
        yield from _cup_and_ladder(world)
        yield from _operating(world)
    world = World(folder / "trial", smtp, 5, language, PBEM_BASE_URL="", PBEM_SMTP_URL="")
    with closing(world.site.db), serving(world):
        yield "mailbox", (inbox := world.open(f"/mailbox/{mailbox_key(world.site)}"))
        yield "mailbox-message", inbox.press("Play against bots")


def full_tables(folder, smtp):
    """The middle and the end of each game in German, with the most players and long names."""
    world = World(folder, smtp, 7, "de", PBEM_BASE_URL="")
    with closing(world.site.db), serving(world):
        for key, game in all_games().items():
            others = list(LONG_NAMES)[: game.player_counts[-1] - 1]
            match = world.start("Ada", *others, game=key)
            for name in others:
                world.change_player(name, name=LONG_NAMES[name])
            yield f"{key}-full-mail", (mail := _next_turn_mail(world, match, 9))
            yield f"{key}-full", world.open(mail.seat_link)
            while match.awaited:
                match.move_well()
            yield f"{key}-full-result", match.page("Ada")


def _arriving(world):
    browser = world.browser()
    yield "welcome", (welcome := browser.open("/"))
    yield "link-sent", welcome.press(address=address("Ada"))
    yield "sign-in-mail", (mail := world.mail("Ada"))
    yield "sign-in", (page := browser.open(mail.links("in")[0]))
    yield "introduce", (page := page.press())
    home = page.press("Continue", name="Ada", zone="Europe/Berlin")
    yield "settings", home.follow("Settings")
    yield "new-match", (form := home.follow("Start a match"))
    yield "new-match-mistake", form.press("Invite", friends="ben@example")
    friends, note = f"Ben <{address('Ben')}>, {address('Cy')}", NOTE[world.language]
    yield "lobby", form.press("Invite", friends=friends, note=note)
    yield "invitation-mail", (mail := world.mail("Ben"))
    yield "invitation", (page := world.open(mail.link("Answer")))
    page.press("Yes")
    world.open(world.mail("Cy").link("Answer")).press("Yes")
    yield "first-mail", world.mail("Ada")
    yield "home", browser.open("/")
    yield "bad-link", world.open("/m/1-2-3")


def _finding_opponents(world):
    yield "imprint", world.open("/imprint")
    world.signed_in("Lou").open("/tables").press("Mail me new")
    yield "new-match-known", (form := world.signed_in("Ben").open("/matches/new"))
    yield "lobby-open", form.press("Invite", free=2, game="baron")
    yield "tables", world.signed_in("Lou").open("/tables")
    world.skip()
    yield "tables-mail", world.mail("Lou", "tables")
    world.smtp.refusals[address("Typo")] = "550 5.1.1 User unknown"
    lobby = form.press("Invite", friends=f"{address('Lou')}, {address('Typo')}", bots=1)
    world.open(world.mail("Lou", "invitation").link("Answer")).press("Not this time")
    yield "guest-unreached-mail", world.mail("Ben", "guest-unreached")
    yield "lobby-declined", lobby.browser.open(lobby.url)


def _playing(world, key):
    game = all_games()[key]
    match = world.start(*("Ada", "Ben", "Cy")[: min(3, game.player_counts[-1])], game=key)
    players = len(match.summary["seats"])
    turns = max(game.waits[players] // players, 10)
    yield f"{key}-rules", world.open(f"/rules/{key}")
    yield f"{key}-lesson", (page := world.open(f"/learn/{key}?step=5"))
    yield f"{key}-lesson-astray", world.open(page.soup.select_one("svg a:not([rel])")["href"])
    yield f"{key}-lesson-end", world.open(f"/learn/{key}?step=99")
    yield f"{key}-early-mail", (mail := _next_turn_mail(world, match, 0))
    yield f"{key}-early", world.open(mail.seat_link)
    yield f"{key}-turn-mail", (mail := _next_turn_mail(world, match, turns * 2 // 5))
    yield f"{key}-middle", world.open(mail.seat_link)
    yield f"{key}-spectator", world.open(mail.links("watch")[0])
    yield f"{key}-story", world.open(mail.seat_link).follow("The whole history")
    yield f"{key}-history", world.open(mail.seat_link).follow("board by board")
    while len(mail.links("m")) < 2:
        match.move_well()
        mail = _next_turn_mail(world, match, 0)
    yield f"{key}-move", (page := (draft := world.open(mail.links("m")[0])))
    for taps in (1, 2):
        if spots := page.soup.select("svg a"):
            yield f"{key}-tap-{taps}", (page := world.open(spots[1 - taps]["href"]))
    yield f"{key}-moved", draft.press()
    while "Ada" in match.awaited:
        match.move_well()
    yield f"{key}-waiting", (page := match.page("Ada"))
    if plan := page.soup.select_one("a[href*='plan=1']"):
        yield f"{key}-plan", world.open(plan["href"])
    yield f"{key}-late-mail", (mail := _next_turn_mail(world, match, turns * 3 // 4))
    yield f"{key}-late", world.open(mail.seat_link)
    while match.awaited:
        match.move_well()
    yield f"{key}-result-mail", world.mail("Ada", "result")
    yield f"{key}-result", match.page("Ada")


def _running_late(world):
    match = world.start("Dee", "Eve", "Flo")
    world.send()
    world.skip(days=2, hours=12)
    yield "reminder-mail", world.mail("Dee", "reminder")
    yield "sealed", match.move("Eve")
    match.page("Flo").press("Say it", text="No hurry, I am on a train all day.")
    yield "talk", match.page("Dee")
    yield "away", match.page("Dee").follow("I’m away")
    yield "resign", match.page("Eve").follow("Resign")
    world.skip(days=1)
    yield "timeout-mail", world.mail("Dee", "timeout")
    yield "reveal-mail", next(m for m in reversed(world.smtp.received) if m.kind == "reveal")


def _replying(world):
    settings = world.sign_in("Kit").open("/settings")
    world.start("Kit", "bot", game="baron")
    yield "answer-mail", world.reply(world.mail("Kit"), "take 1, lay meadow A1")[-1]
    world.start("Lou", "bot", game="baron")
    turn = world.mail("Lou")
    yield "suggestion-mail", world.reply(turn, "Hi,\nslot 2 is mine. Good luck!\nLou")[-1]
    yield "hint-mail", (mail := world.reply(turn, "What's a barony? What should I play?")[-1])
    yield "hint-offered", (page := world.open(mail.seat_link))
    yield "hint", page.follow("What would you do?")
    yield "offer-mail", world.reply(turn, "I'm away until Monday")[-1]
    settings.press("Save", delivery="digest", hour=(world.now.hour + 1) % 24)
    world.start("Kit", "bot")
    world.skip(hours=1)
    yield "digest-mail", world.mail("Kit", "digest")


def _league(world):
    organiser = world.sign_in("Org")
    yield "league-form", (form := organiser.open("/leagues/new"))
    note = NOTE[world.language]
    rows = [f"{name}, {address(name)}, {1 + n // 4}" for n, name in enumerate(CAST[12:20])]
    rows += ["Uma, , 2, 555 0199", f"Jörg Öhler, {address('Tia')}, 2"]
    file = io.BytesIO("\n".join(["Name, Mail, Division, Phone", *rows]).encode("cp1252")), "a.csv"
    yield (
        "league-preview",
        (page := form.press("preview", name="Friday Club", file=file, note=note)),
    )
    yield "league-organise-early", (page := page.press("Create"))
    yield "league-join", world.open(page.link("/join/"))
    yield "league-invitation-mail", (mail := world.mail(CAST[12]))
    yield "league-member", world.open(mail.link("Answer"))
    yield "league-passed-on-mail", (mail := world.reply(mail, "One move a day, you say?")[0])
    yield "league-enrol", world.open(mail.link("Enrol"))
    yield "league-members-early", (members := page.follow("Members"))
    yield "league-one-invited", members.follow(CAST[12])
    yield "league-invite", members.press("preview", roster=f"Vic, {address('Vic')}\nWes, wes@")
    page.press("Ask them", address=address("Two"))
    yield "league-co-organise-mail", (mail := world.mail("Two"))
    yield "league-co-organise", world.open(mail.link("Answer"))
    page.press("Yes, close")
    league = League(world, 10, "conquest", division=5, up_and_down=1, clock="30d")
    yield "league-season-mail", _only_mail(world, "Gus", "season")
    (first,) = league.matches("Ben", "Eve")
    league.play_out(CAST[:10][::-1])
    yield "league-final-mail", _only_mail(world, "Jo", "final-table")
    league.rule(first, "Set the", "Wrong button", winner="Ben")
    yield "league-corrected-mail", _only_mail(world, "Ben", "final-table")
    yield "league-divisions", league.organise("/divisions")
    world.skip(days=7)
    for match in (decided := league.matches()[::2]):
        league.decide(match)
    world.wait(days=2)
    yield "league-ruling", (page := organiser.open(league.ruling_url(league.matches()[0])))
    page.press("Extend", reason="In hospital this week")
    league.rule(decided[0], "played anew", "Resigned by mistake")
    yield "league-ruled-match", decided[0].page(decided[0].summary["seats"][0]["name"])
    yield "league-members", league.organise("/members")
    yield "league-one-member", (page := league.member_page("Ben"))
    page.press("Yes, remove", reason="Moved away")
    yield "league-news-mail", _only_mail(world, "Cy", "league-news")
    yield "league-own", world.signed_in("Jo").open(league.url)
    yield "league-own-by-mail", world.open(f"{league.url}?player={world.player('Dee').id}")
    world.skip(days=5)
    yield "league-standings-mail", _only_mail(world, "Jo", "standings")
    yield "league", (page := world.open(league.url))
    yield "league-organise", organiser.open(f"{league.url}/organise")
    yield "league-profile", page.follow("Jo")
    yield "league-ratings", organiser.open(page.link("Ratings"))
    League(world, 21, name="Winter League", division=3, up_and_down=1, at_once=1)
    yield "league-of-many", world.open(_only_mail(world, "Kit", "season").link("See the league"))


def _cup_and_ladder(world):
    yield "cup-form", world.signed_in("Org").open("/leagues/new?format=cup")
    cup = League(world, 11, name="Winter Cup", format="cup")
    yield "cup-season-mail", _only_mail(world, "Ada", "season")
    for match in cup.matches()[:3]:
        cup.decide(match, CAST[::-1])
    world.skip()
    yield "cup-mail", _only_mail(world, "Ada", "progress")
    for name, long in zip(("Flo", "Hal", "Kit"), LONG_NAMES.values(), strict=False):
        world.change_player(name, name=long)
    yield "cup", world.signed_in("Gus").open(cup.url)
    yield "home-in-leagues", world.signed_in("Gus").open("/")
    for name in ("Flo", "Hal", "Kit"):
        world.change_player(name, name=name)
    cup.play_out()
    yield "cup-ended-mail", _only_mail(world, "Org", "organiser")
    yield "cup-ended", world.open(cup.url)
    ladder = League(world, 6, name="Club Ladder", format="ladder")
    rungs = [line["name"] for line in ladder.summary["standings"]]
    ladder.challenge(rungs[3], rungs[1])
    yield "ladder", world.signed_in(rungs[4]).open(ladder.url)
    yield "ladder-member", ladder.own_page(rungs[1])
    ladder.decide(ladder.matches()[0], rungs[::-1])
    world.skip()
    yield "ladder-mail", _only_mail(world, rungs[3], "progress")
    yield "ladder-resting", ladder.own_page(rungs[1])
    world.signed_in("Cy").open("/matches/new").press("Invite", friends=address("Ada"))
    yield "home-busy", world.signed_in("Ada").open("/")
    yield "home-empty", world.signed_in("New").open("/")


def _operating(world):
    settings = world.sign_in("Op").open("/settings")
    yield "operator", settings.follow("operator’s page")
    yield "keys", settings.follow("Keys for").press("Make a key", label="Night shift")
    yield "delete", settings.follow("Delete my account")
    world.smtp.refusals[address("Gone")] = f"550 5.1.1 <{address('Gone')}>: User unknown"
    world.smtp.refusals[address("Una")] = "550 5.7.606 Access denied, banned sending IP"
    world.start("Gone", "bot")
    world.start("Una", "Vic")
    broken, _other = (world.start("Wes", "bot", game=key) for key in ("baron", "conquest"))
    world.send()
    world.signed_in("Wes").open("/away").press("Book", days=2)
    yield "deadlines-mail", world.mail("Wes", "deadline")
    world.skip(days=1)
    yield "unreached-mail", world.mail("Vic", "unreached")
    yield "operator-unreached-mail", world.mail("Op", "trouble")
    turn = next(mail for mail in world.smtp.received if mail.message["X-PBEM-Match"] == broken.id)
    with world.site.db.writing() as session:
        session.get(Match, broken.id).snapshot = None
        session.get(LogEntry, (broken.id, 0)).body = {}
    yield "match-waits", world.open(turn.seat_link)
    yield "kept-mail", world.reply(turn, "take 1")[-1]
    yield "home-waiting", world.signed_in("Wes").open("/")
    world.smtp.refuse_all("RCPT", "450 Requested mail action not taken: Mail send limit exceeded")
    world.start("Op", "Kit", "Ada", "Ben")
    world.choose_mail("Op", "none")
    world.wait(minutes=5)
    yield "operator-trouble", settings.follow("operator’s page")
    yield "home-trouble", settings.browser.open("/")
    world.smtp.accept_all()


def _only_mail(world, name, kind):
    """A league's many other mails would take long to draw."""
    with world.site.db.writing() as session:
        for notice in session.exec(select(Notice).where(Notice.status == NoticeStatus.QUEUED)):
            if notice.kind == "result" or notice.turn_id:
                settle(notice, NoticeStatus.DROPPED, world.now)
    return world.mail(name, kind)


def _next_turn_mail(world, match, turn):
    """Plays on to that turn of Ada's."""

    def reached():
        with match.read() as context:
            seat = context.seat(context.names.index("Ada") + 1)
            return seat.turns >= turn and seat.number in context.awaited

    while not reached():
        match.move_well()
    world.skip(minutes=10)
    return world.mail("Ada", "turn")

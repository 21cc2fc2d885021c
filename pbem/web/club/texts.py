"""What the club says of itself, which anyone may read."""

from flask import Blueprint, abort, render_template, request

from pbem.club import club_text
from pbem.display.club_texts import footer_links, from_markdown, text_titles, who_sees
from pbem.web.current import current_club, db

blueprint = Blueprint("texts", __name__)
blueprint.add_app_template_filter(from_markdown, "markdown")


@blueprint.app_context_processor
def club_context() -> dict[str, object]:
    club = current_club()
    return {
        "club": club,
        "footer_links": footer_links(club, request.script_root),
        "who_sees": lambda in_league: who_sees(club, in_league),
    }


@blueprint.get("/<any(imprint, privacy, contact):name>")
def text(name: str) -> str:
    written = club_text(db(), name) or abort(404)
    return render_template("pages/club_text.html", title=text_titles()[name], text=written)

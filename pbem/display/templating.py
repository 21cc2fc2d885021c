"""What the templates of pages and mails have in common."""

from jinja2 import (
    BaseLoader,
    ChoiceLoader,
    Environment,
    FileSystemLoader,
    PrefixLoader,
    pass_eval_context,
)
from jinja2.nodes import EvalContext
from markupsafe import Markup

from pbem.gamekit.registry import source_of
from pbem.games import all_games
from pbem.language import catalogue, filled, locale
from pbem.settings.folder import TEMPLATES


def template_loader() -> BaseLoader:
    """Return a loader for our templates, and for `GAME/rules.html` in each game's folder."""
    sources = {key: source_of(game.folder) for key, game in all_games().items()}
    games = {key: FileSystemLoader(source) for key, source in sources.items() if source}
    return ChoiceLoader([FileSystemLoader(TEMPLATES), PrefixLoader(games)])


def configure_templates(environment: Environment) -> None:
    """Set how whitespace is trimmed, and let templates translate."""
    environment.trim_blocks = environment.lstrip_blocks = True
    environment.add_extension("jinja2.ext.i18n")
    environment.policies["ext.i18n.trimmed"] = True
    # The extension adds this method at run time.
    environment.install_gettext_callables(  # type: ignore[attr-defined]
        lambda message: catalogue().gettext(message),
        lambda singular, plural, count: catalogue().ngettext(singular, plural, count),
        newstyle=True,
    )
    environment.globals["_"] = _translated
    environment.globals["language_tag"] = lambda: locale().replace("_", "-")


@pass_eval_context
def _translated(context: EvalContext, message: str, /, **values: object) -> str:
    """Translate like the extension's own `_`, but fill in values with their articles and cases."""
    translation = catalogue().gettext(message)
    return filled(Markup(translation) if context.autoescape else translation, values)

"""The pages of leagues."""

from pbem.web.leagues import (
    co_organising,
    founding,
    joining,
    members,
    organising,
    profiles,
    public,
    ruling,
)

BLUEPRINTS = (co_organising, founding, joining, members, organising, profiles, public, ruling)

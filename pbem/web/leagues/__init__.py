"""The pages of leagues."""

from pbem.web.leagues import founding, joining, organising, public, ruling

BLUEPRINTS = (founding, joining, organising, public, ruling)

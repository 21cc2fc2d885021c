import re

import jsonschema
import pytest

from pbem.games import all_games
from tests.support.databases import on_both_databases


class Client:
    """It holds every answer to the OpenAPI description."""

    def __init__(self, world, name):
        self.keys = world.sign_in(name).open("/settings").follow("Keys").press("Make", label="Bot")
        self.token, self.http = self.keys.soup.code.get_text(), world.app.test_client()
        self.description = self.http.get("/api/v1/openapi.json").json

    def ask(self, path, **body):
        method = "post" if body else "get"
        headers = {"Authorization": f"Bearer {self.token}"}
        answer = self.http.open(f"/api/v1{path}", method=method, json=body or None, headers=headers)
        route = self.description["paths"][re.sub(r"(?<=/matches/)\w+", "{match_id}", path)][method]
        schema = route["responses"][str(answer.status_code)]["content"]["application/json"][
            "schema"
        ]
        jsonschema.validate(answer.json, {**schema, "components": self.description["components"]})
        return answer.status_code, answer.json


def test_the_description_has_exactly_the_routes(world):
    paths = world.open("/api/v1/openapi.json").response.json["paths"]
    assert {(f"/api/v1{path}", method.upper()) for path in paths for method in paths[path]} == {
        (re.sub(r"<(\w+)>", r"{\1}", rule.rule), method)
        for rule in world.app.url_map.iter_rules()
        for method in rule.methods - {"HEAD", "OPTIONS"}
        if rule.rule.startswith("/api/")
    }
    assert "error" in world.open("/api/v1/nothing").response.json


@pytest.mark.parametrize("key", all_games())
def test_a_move(world, key):
    ada, match = Client(world, "Ada"), world.start("Ada", "bot", game=key)
    (turn,) = ada.ask("/turns")[1]["turns"]
    path, step = f"/matches/{match.id}/moves", turn["step"]
    assert set(turn["legal"]) == set(match.page("Ada").moves)
    assert ada.ask(path, step=step + 1, move=turn["legal"][0])[0] == 409
    assert ada.ask(path, step=step, move="fly away")[0] == 422
    assert ada.ask(path, step=str(step), move=["x"])[0] == 400
    status, after = ada.ask(path, step=step, move=turn["legal"][0])
    assert (status, after["step"]) == (200, match.step)
    assert match.step > step


def test_a_sealed_card_can_be_changed_and_nobody_else_sees_it(world):
    ada, ben, cy = (Client(world, name) for name in ("Ada", "Ben", "Cy"))
    path = f"/matches/{world.start('Ada', 'Ben').id}"
    own, before = ada.ask(path)[1], ben.ask(path)[1]
    for move in own["legal"]:
        assert ada.ask(f"{path}/moves", step=own["step"], move=move)[0] == 200
    assert (ada.ask("/turns")[1], ben.ask(path)[1]["view"]) == ({"turns": []}, before["view"])
    assert not cy.ask(path)[1].keys() & {"you", "view", "legal"}
    assert cy.ask(f"{path}/moves", step=own["step"], move="play A")[0] == 403
    assert cy.ask("/matches/nothing")[0] == 404


@on_both_databases
def test_a_revoked_key_opens_nothing(world):
    ada = Client(world, "Ada")
    ada.keys.press("revoke").press("Make", label="Another")
    assert ada.ask("/turns")[0] == 401

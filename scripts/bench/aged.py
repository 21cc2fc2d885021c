"""`pbem`, whose answers are as old as the request asks, so that a browser sees a day pass."""

from flask import request, request_finished

from pbem.cli import main


@request_finished.connect
def age(_app, response) -> None:
    response.headers["Age"] = request.headers.get("Wanted-Age", "0")


main()

"""A bare Flask view on our server: read 5 KB, update it, insert two rows, durably."""

import os
import sqlite3
import sys
import threading

from flask import Flask

from pbem.cli import http_server
from pbem.cli.listener import listen

ROWS = 5000
app, writers = Flask(__name__), threading.Lock()
db = sqlite3.connect(
    f"{os.environ['PBEM_DATA']}/floor.db", isolation_level=None, check_same_thread=False
)
db.executescript(
    "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; BEGIN;"
    "CREATE TABLE thing (id INTEGER PRIMARY KEY, body);"
    "CREATE TABLE event (id INTEGER PRIMARY KEY, thing);"
)
db.executemany("INSERT INTO thing VALUES (?, ?)", ((n, os.urandom(5120)) for n in range(ROWS)))
db.execute("COMMIT")


@app.post("/<int:number>")
def change(number: int) -> str:
    with writers:
        db.execute("BEGIN IMMEDIATE")
        (body,) = db.execute("SELECT body FROM thing WHERE id = ?", [number]).fetchone()
        db.execute("UPDATE thing SET body = ? WHERE id = ?", [body[::-1], number])
        db.executemany("INSERT INTO event (thing) VALUES (?)", [[number], [number]])
        db.execute("COMMIT")
    return "ok"


with http_server.serving(app, listen("127.0.0.1", int(sys.argv[-1]))):
    threading.Event().wait()

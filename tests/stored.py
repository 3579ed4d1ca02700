"""Reaches into board files, as another program might."""

import hashlib
import json
import sqlite3
import zlib
from contextlib import closing


def sql(path, statement, *values):
    with closing(sqlite3.connect(path)) as db, db:
        return db.execute(statement, values).fetchall()


def add_page(path, data):
    key = hashlib.sha256(data).hexdigest()[:20]
    sql(path, "REPLACE INTO pages VALUES (?, ?)", key, zlib.compress(data, 1))
    return key


def change_document(path, change):
    document = json.loads(sql(path, "SELECT document FROM board")[0][0])
    change(document)
    sql(path, "UPDATE board SET document = ?", json.dumps(document))


def change_page(path, part, change):
    """The first page of "panels", "parked" or "passages", under a key that fits it."""

    def rekey(document):
        keys = document["story"][part] if part == "passages" else document[part]
        page = json.loads(zlib.decompress(sql(path, "SELECT json FROM pages WHERE key = ?", keys[0])[0][0]))
        change(page)
        keys[0] = add_page(path, json.dumps(page).encode())

    change_document(path, rekey)

"""`broadside replay`: work out the result of game records, with no database and no Django."""

import argparse
import json
from pathlib import Path

import gank.rules.record
import jimothy.rules.record
from board.records import FORMAT, Json, NotARecord, RefusedMove

LARGEST_RECORD = 5 * 1024 * 1024
GAMES = {"gank": gank.rules.record.replay, "jimothy": jimothy.rules.record.replay}


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="broadside replay", description="Print the result of each record as a line of JSON."
    )
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
    status = 0
    for path in parser.parse_args(arguments).files:
        answer = replay_file(path)
        print(json.dumps(answer))
        if "error" in answer or "refused" in answer:
            status = 1
    return status


def replay_file(path: Path) -> Json:
    try:
        return replay(_read(path))
    except NotARecord as error:
        return {"error": str(error)}
    except RefusedMove as refused:
        return {"refused": {"move": refused.number, "reason": refused.reason}}


def replay(record: object) -> Json:
    if not isinstance(record, dict):
        raise NotARecord("A record is a JSON object.")
    if record.get("format") != FORMAT or record["format"] is True:
        raise NotARecord(f'This version reads records whose "format" is {FORMAT}.')
    if str(record.get("game")) not in GAMES:
        raise NotARecord('A record\'s "game" is "gank" or "jimothy".')
    return GAMES[record["game"]](record)


def _read(path: Path) -> object:
    try:
        with path.open("rb") as file:
            content = file.read(LARGEST_RECORD + 1)
    except OSError as error:
        raise NotARecord(f"Cannot read {path}: {error.strerror}.") from error
    if len(content) > LARGEST_RECORD:
        raise NotARecord("A record is at most 5 MB.")
    try:
        return json.loads(content)
    except (ValueError, RecursionError) as error:
        raise NotARecord(f"The file is not JSON: {error}.") from error

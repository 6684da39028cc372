"""The news as BBCode, for a NationStates dispatch."""

from django.conf import settings

from board.markup import without_brackets
from jimothy.nationstates import names
from jimothy.news.gather import Line, Name, News


def as_bbcode(news: News) -> str:
    blocks = [f"[size=150][b]{without_brackets(news.title)}[/b][/size]\n[i]{news.days}[/i]"]
    for section in news.sections:
        items = [*map(_line, section.lines), *[f"And {section.more} more."] * bool(section.more)]
        blocks.append(
            f"[b]{section.heading}[/b]\n[list]{''.join(f'[*]{it}' for it in items)}[/list]"
        )
    for table, path in news.tables:
        blocks.append(f"[b]{_link(path, table.title)}[/b]\n{table.as_bbcode_table()}")
    if len(blocks) == 1:
        blocks.append("All was quiet.")
    return "\n\n".join([*blocks, _link(news.path, "Read it on the site")]) + "\n"


def _line(line: Line) -> str:
    words = "".join(map(_part, line.parts))
    return f"{words} {_link(line.url, 'The war')}" if line.url else words


def _part(part: str | Name) -> str:
    if isinstance(part, str):
        return without_brackets(part)
    return f"[nation]{part.text}[/nation]" if names.is_valid(part.text) else _part(part.text)


def _link(path: str, words: str) -> str:
    return f"[url={settings.SITE_URL}{path}]{without_brackets(words)}[/url]"

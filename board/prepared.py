"""Queries that every page or move makes, turned into SQL once instead of at every request.

Django takes several times longer to build a query than the database takes to answer it. This leans
on how a QuerySet asks for its compiler, so `tests/board/test_prepared.py` guards that.
"""

from collections.abc import Callable, Iterable, Mapping
from copy import copy
from functools import cache, cached_property
from typing import Any, Generic, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import BigIntegerField, Expression, Field, Model, QuerySet

Row = TypeVar("Row")
M = TypeVar("M", bound=Model)


class Blank(Expression):
    """Stands in a filter for a value that each run gives. It is a whole number unless told."""

    def __init__(self, name: str, output_field: "Field[Any, Any] | None" = None) -> None:
        super().__init__(output_field or BigIntegerField())
        self.name = name

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, list[Any]]:
        return "%s", [self]


class Prepared(Generic[Row]):
    def __init__(self, build: Callable[[], QuerySet[Any, Row]]) -> None:
        self._build = build  # called at the first run, when every model has loaded

    def __call__(self, **values: Any) -> list[Row]:
        if any(isinstance(v, int) and v > BigIntegerField.MAX_BIGINT for v in values.values()):
            return []  # as from an address with a long number in it, which SQLite cannot take
        built, shared, sql, params = self._compiled
        compiler, rows = copy(shared), built.all()
        query: Any = rows.query
        compiler.connection = connection = connections[DEFAULT_DB_ALIAS]  # each thread has its own
        filled = [
            each.output_field.get_db_prep_value(values[each.name], connection)
            if isinstance(each, Blank)
            else each
            for each in params
        ]
        compiler.as_sql = lambda: (sql, filled)
        query.get_compiler = lambda *_, **__: compiler
        return list(rows)

    @cached_property
    def _compiled(self) -> tuple[QuerySet[Any, Row], Any, str, Any]:
        built = self._build()
        compiler: Any = built.all().query.get_compiler(DEFAULT_DB_ALIAS)
        sql, params = compiler.as_sql()
        converters = compiler.get_converters([column for column, *_ in compiler.select])
        compiler.get_converters = lambda _: converters
        return built, compiler, sql, params


def insert(row: M) -> M:
    """As `row.save()`, for a new row of a model with one table. No signal is sent."""
    connection, (sql, fields) = connections[DEFAULT_DB_ALIAS], _insertion(type(row))
    values = [each.get_db_prep_save(each.pre_save(row, True), connection) for each in fields]
    with connection.cursor() as cursor:
        cursor.execute(sql, values)
        [(row.pk,)] = cursor.fetchall()
    row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS
    return row


def update(model: type[Model], names: tuple[str, ...], rows: Mapping[Any, Iterable[Any]]) -> None:
    """Gives each row, by its key, plain values for those fields. One statement serves for all."""
    connection, (sql, fields) = connections[DEFAULT_DB_ALIAS], _updating(model, names)
    filled = [
        [*(each.get_db_prep_save(it, connection) for each, it in zip(fields, row, strict=True)), pk]
        for pk, row in rows.items()
    ]
    if filled:
        with connection.cursor() as cursor:
            cursor.executemany(sql, filled)


def save(row: Model, *attributes: str) -> None:
    """As `row.save(update_fields=…)`, for columns that are all in one table."""
    table: Any = row._meta.get_field(attributes[0]).model
    update(table, attributes, {row.pk: [getattr(row, each) for each in attributes]})


@cache
def _insertion(model: Any) -> tuple[str, list[Any]]:
    meta = model._meta
    fields = [each for each in meta.concrete_fields if each is not meta.auto_field]
    columns = ", ".join(f'"{each.column}"' for each in fields)
    values = f"({columns}) VALUES ({', '.join('%s' for _ in fields)})"
    return f'INSERT INTO "{meta.db_table}" {values} RETURNING "{meta.pk.column}"', fields


@cache
def _updating(model: Any, names: tuple[str, ...]) -> tuple[str, list[Any]]:
    meta = model._meta
    fields = [meta.get_field(name) for name in names]
    columns = ", ".join(f'"{each.column}" = %s' for each in fields)
    return f'UPDATE "{meta.db_table}" SET {columns} WHERE "{meta.pk.column}" = %s', fields

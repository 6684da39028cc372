"""Copies every row from one database to another, which may be of the other kind."""

from collections.abc import Sequence
from itertools import islice

from django.core.management.color import no_style
from django.db import connections
from django.db.models import Model

from broadside.backups import progress

ROWS_AT_ONCE, FILES_AT_ONCE = 500, 10


def copy(models: Sequence[type[Model]], source: str, destination: str) -> None:
    """Table by table, since dumpdata rounds times and takes minutes on a large site."""
    models = [model for model in models if model._meta.managed]  # the search index is rebuilt
    target = connections[destination]
    quoted, tables = target.ops.quote_name, [model._meta.db_table for model in models]
    total = sum(model._base_manager.using(source).count() for model in models)
    with target.cursor() as cursor, progress.bar("Copying", total, " rows") as bar:
        for statement in target.ops.sql_flush(no_style(), [*tables, "cache"]):
            cursor.execute(statement)
        for model, table in zip(models, tables, strict=True):
            fields = model._meta.local_concrete_fields
            columns = ", ".join(quoted(str(field.column)) for field in fields)
            blanks = ", ".join("%s" for _ in fields)
            stored = model._base_manager.using(source).order_by()
            # A row with a picture can be megabytes.
            has_files = any(field.get_internal_type() == "BinaryField" for field in fields)
            at_once = FILES_AT_ONCE if has_files else ROWS_AT_ONCE
            rows = (
                [field.get_db_prep_save(v, target) for field, v in zip(fields, row, strict=True)]
                for row in stored.values_list(*(it.attname for it in fields)).iterator(at_once)
            )
            while batch := list(islice(rows, at_once)):
                cursor.executemany(
                    f"INSERT INTO {quoted(table)} ({columns}) VALUES ({blanks})", batch
                )
                bar.update(len(batch))
        for statement in target.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)

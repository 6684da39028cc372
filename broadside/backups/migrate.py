"""Applies the migrations named as APP.NAME to the default database. `files.migrate` runs it."""

import sys

import django
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

if __name__ == "__main__":
    django.setup()
    wanted = {(app, name) for app, _, name in (each.partition(".") for each in sys.argv[1:])}
    executor = MigrationExecutor(connection)
    every = executor.migration_plan(executor.loader.graph.leaf_nodes())
    executor.migrate([], [step for step in every if (step[0].app_label, step[0].name) in wanted])

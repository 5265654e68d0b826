"""The last step of a build: evaluating each table, unless an earlier build has."""

import secrets
from collections.abc import Callable
from functools import partial

from colloc_tui.keys import key_of
from colloc_tui.store.manifest import StoredTable
from colloc_tui.store.writer import Writer
from colloc_tui.study.inputs import (
    gold_identity,
)
from colloc_tui.study.labelling import Standards
from colloc_tui.study.progress import Progress
from colloc_tui.study.runner import run_for_tables
from colloc_tui.study.study import Place, Study
from colloc_tui.study.surveying import Surveyor
from colloc_tui.study.table_task import Evaluated, EvaluationPlan, TableTask, run_table_task
from colloc_tui.work import Cluster


def evaluate_tables(
    study: Study,
    plan: EvaluationPlan,
    surveyor: Surveyor,
    writer: Writer,
    cluster: Cluster | None,
    progress: Progress,
) -> tuple[dict[Place, tuple[StoredTable, Evaluated | None]], list[str]]:
    """Each table with its evaluation, and the keys of the steps that a later build can use."""
    tables, unstored = surveyor.tables, surveyor.unstored
    missing_last = {place for place, table in study.tables().items() if table.options.missing}
    standards_key, plan_key = _standards_key(plan.standards), _plan_key(plan)
    # Evaluations with one base key differ only in their thresholds and measures, so a later one
    # can take rankings from an earlier one.
    base_keys = {p: key_of(t.key, standards_key, p in missing_last) for p, t in tables.items()}
    keys = {place: key_of(base_key, plan_key) for place, base_key in base_keys.items()}
    outcomes: dict[str, tuple[StoredTable, Evaluated | None]] = {}
    undone = []
    for key, place in {key: place for place, key in keys.items()}.items():
        table, done = tables[place], writer.finished(key, Evaluated)
        if table.key not in unstored and (done or table.skipped):
            outcomes[key] = table, done
        else:
            undone.append(place)

    def task(number: int) -> Callable[[], tuple[StoredTable, Evaluated]]:
        place = undone[number]
        table, earlier = tables[place], writer.finished(base_keys[place], Evaluated)
        rows = unstored.get(table.key)
        if sum(each.key == table.key for each in tables.values()) == 1:
            unstored.pop(table.key, None)  # Its memory is free as soon as the task ends.
        own = TableTask(writer.data, table, rows, plan, place in missing_last, keys[place], earlier)
        return partial(run_table_task, own)

    sizes = [tables[place].rows for place in undone]
    for stored, evaluated in run_for_tables("Evaluating", sizes, task, cluster, progress):
        outcomes[evaluated.evaluation.key] = stored, evaluated
    step_keys = []
    for place, base_key in base_keys.items():
        if latest := outcomes[keys[place]][1]:
            writer.record_latest(base_key, latest, latest.evaluation.files)
            step_keys += [base_key, keys[place]]
    return {place: outcomes[key] for place, key in keys.items()}, step_keys


def _standards_key(standards: Standards) -> str:
    files = []
    for name, each in standards.files.items():
        scope = each.own_nodes_if_counted, each.own_nodes_if_ready_made, each.all_words
        files.append((name, *gold_identity(each.gold), *scope))
    return key_of(files, standards.shared_sizes, standards.keep_case)


def _plan_key(plan: EvaluationPlan) -> str:
    # What a function computes cannot be told without calling it, so its key is always new.
    functions = secrets.token_hex() if plan.functions else None
    return key_of(plan.thresholds, plan.measures, list(plan.formulas.items()), functions)

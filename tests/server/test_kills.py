"""kill -9 leaves the old state or the new one, whole. `-s` shows how many ended in each."""

from collections import Counter
from datetime import datetime

import pytest

from server.backup import back_up, restore
from server.instance import now
from server.settings import load_settings
from tests.server import killing
from tests.server.kill_cases import CASES
from tests.server.stored import contents


def state_of(instance, case, began):
    """Without what differs from run to run: new times, and the numbers of editions."""
    tables, state = contents(instance), {}
    for name in case.changes.split():
        table, _, only = name.partition(".")
        numbered = {"editions": ["id"], "edition_items": ["edition_id", "shown_in"]}.get(table, [])
        rows = (
            {
                column: "later" if isinstance(value, datetime) and value > began else value
                for column, value in row.items()
                if column not in numbered and only in ("", column)
            }
            for row in tables[table]
        )
        state[name] = sorted(rows, key=repr)
    instance.database.close()  # so that the next to open it has to recover from the kill
    return state


def kill_series(name, count, instance, request):
    case, backup = CASES[name], request.getfixturevalue("tmp_path") / "old.zip"
    case.prepare(instance, request)
    back_up(load_settings(), backup)
    began = now()
    old = state_of(instance, case, began)
    steps = killing.run(case.action)
    new = state_of(instance, case, began)
    assert all(old[part] != new[part] for part in old)

    outcomes = Counter()
    for moment in killing.seeded_moments(name, count, steps):
        restore(load_settings(), backup, replace=True)
        killing.run(case.action, moment)
        found = state_of(instance, case, began)
        assert found in (old, new), moment
        outcomes["old" if found == old else "new"] += 1
        if found == old:  # nothing is left behind that blocks the next try
            killing.run(case.action)
            assert state_of(instance, case, began) == new, moment
    print(f"\n{request.node.name}: {outcomes['old']} old, {outcomes['new']} new")
    assert set(outcomes) == {"old", "new"}


@pytest.mark.parametrize("name", ["second upload"])
def test_a_few_kills_leave_the_old_state_or_the_new(name, instance, request):
    kill_series(name, 4, instance, request)


@pytest.mark.acceptance
@pytest.mark.on_both_databases
@pytest.mark.parametrize("name", CASES)
def test_many_kills_leave_the_old_state_or_the_new(name, instance, request):
    kill_series(name, 15, instance, request)

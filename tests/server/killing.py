"""Runs an action in a process of its own, and kills that with SIGKILL at a chosen moment.

A moment is a step of a write (a change, its commit, or just after) and a delay from there, by which
kills also land in the middle of a statement or a commit.
"""

import os
import random
import secrets
import signal
import sqlite3
import threading
from functools import partial
from unittest import mock

from sqlalchemy import Engine, event
from sqlalchemy.pool import Pool

from server.instance import Instance
from server.settings import load_settings
from tests.commands import processes


def run(action, moment=None):
    """Returns how many steps the action reached. Each run makes the same ids and tokens."""
    steps = processes.Value("i", 0, lock=False)
    process = processes.Process(target=_victim, args=(action, dict(os.environ), moment, steps))
    process.start()
    process.join(120)
    process.kill()
    assert process.exitcode == (-signal.SIGKILL if moment else 0)
    return steps.value


def run_until(function, action, *arguments, **options):
    """Runs `action(settings, ...)`, and kills it when it calls the function of this dotted name."""
    call = partial(action, load_settings(), *arguments, **options)
    process = processes.Process(target=_die_in, args=(function, call))
    process.start()
    process.join(120)
    assert process.exitcode == -signal.SIGKILL


def _die_in(function, call):
    with mock.patch(function, side_effect=lambda *_: _die()):
        call()


def seeded_moments(seed, count, steps):
    """The first step, the last, and the rest spread evenly between them."""
    chance, between = random.Random(seed), count - 2
    places = [(number + chance.random()) / between for number in range(between)]
    moments = [(1 + int(place * steps), chance.uniform(0, 0.002)) for place in places]
    return [(step, delay, steps) for step, delay in [(1, 0), *moments, (steps, 0)]]


def _victim(action, environment, moment, steps):
    os.environ.clear()
    os.environ.update(environment)
    secrets.token_bytes = random.Random(0).randbytes
    fatal_step, delay, last_step = moment or (0, 0, 0)
    is_writing = False

    def step():
        steps.value += 1
        # No delay may outlast the action, so that every kill falls inside it.
        if steps.value == last_step or (steps.value == fatal_step and not delay):
            _die()
        if steps.value == fatal_step:
            threading.Timer(delay, _die).start()

    @event.listens_for(Engine, "before_cursor_execute")
    def change(_connection, _cursor, statement, *_):
        nonlocal is_writing
        if statement.startswith(("INSERT", "UPDATE", "DELETE")):
            is_writing = True
            step()

    @event.listens_for(Engine, "commit")
    def commit(_connection):
        if is_writing:
            step()

    @event.listens_for(Pool, "checkin")
    def after_commit(*_):
        nonlocal is_writing
        if is_writing:
            is_writing = False
            step()

    @event.listens_for(Pool, "connect")
    def spill_early(connection, _record):
        """So that uncommitted pages reach the disk, as those of a large library do."""
        if isinstance(connection, sqlite3.Connection):
            connection.execute("PRAGMA cache_size = 5")

    action(Instance(load_settings()))


def _die():
    os.kill(os.getpid(), signal.SIGKILL)

from datetime import timedelta

import pytest

from seeds.download import backoff, requested_wait


def test_the_backoff_doubles_up_to_an_hour():
    minutes = [backoff(failures) / timedelta(minutes=1) for failures in (1, 2, 3, 6, 7, 10_000)]
    assert minutes == [1, 2, 4, 32, 60, 60]


@pytest.mark.parametrize(
    ("value", "wait"),
    [
        ("90", timedelta(seconds=90)),
        ("999999999", timedelta(days=1)),
        ("Wed, 21 Oct 2015 07:28:00 GMT", timedelta()),
        ("", None),
        ("-5", None),
        ("soon", None),
    ],
)
def test_a_requested_wait_is_between_zero_and_a_day(value, wait):
    assert requested_wait({"Retry-After": value}) == wait

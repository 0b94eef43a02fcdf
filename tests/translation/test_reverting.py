"""What forcing changes far from a term is taken back. The table stands for the model."""

import pytest

from tests.table_backend import TableBackend, with_entry

SOURCE = "Enter the retention period and then the first day of the schedule."
FORM = "Geben Sie {} und dann den ersten Tag {} ein."


@pytest.mark.parametrize(
    ("free", "forced", "log_prob", "is_reverted"),
    [
        ("die Aufbewahrungsfrist", "die Vorratszeit", -3, True),
        ("die Aufbewahrungsfrist", "die Vorratszeit", -5, False),
        ("die Frist", "die Frist zur Aufbewahrung", -3, False),
        ("die Retention", "die Aufbewahrungsfrist", -3, False),
    ],
)
def test_the_free_wording_returns_if_it_is_likelier_and_translates_as_much(
    monkeypatch, free, forced, log_prob, is_reverted
):
    found, reverted = (FORM.format(words, "des Terminplans") for words in (forced, free))
    monkeypatch.setattr(TableBackend, "beam_lacks", {reverted})
    outputs = {FORM.format(free, "des Zeitplans"): -1, found: -4, reverted: log_prob}
    assert with_entry(SOURCE, "schedule=Terminplan", outputs) == (reverted if is_reverted else found)

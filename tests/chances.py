"""A fixture for the tests that plan trims. Importing it turns it on."""

import pytest

from sevenfold.language.rules import LIKELY, rule_chances


@pytest.fixture(autouse=True)
def plain_chances(monkeypatch):
    """The model's doubts about filler differ from one training to the next."""

    def chances(block):
        return {said: p if p >= LIKELY else 0.02 for said, p in rule_chances(block).items()}

    monkeypatch.setattr("sevenfold.curate.trimming.sentences.rule_chances", chances)

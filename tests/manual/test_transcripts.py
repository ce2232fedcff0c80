"""Each transcript in the manual is what its commands print. The cycle has a test of its own."""

import re
import shlex

import pages
import pytest

ID = re.compile(r"\b[0-9a-f]{10}\b")
TRANSCRIPTS = [
    pytest.param(text, id=page.stem)
    for page in pages.PAGES
    for text in pages.fences(page, "console")
    if page.name != "cycle.md"
]


@pytest.mark.parametrize("transcript", TRANSCRIPTS)
def test_it_runs_as_written(transcript, cli, project, vocabularies):
    pages.orchard(project)
    ids = {}  # They depend on the folder.
    for step in transcript.split("$ sevenfold ")[1:]:
        command, *shown = step.splitlines()
        result = cli(*shlex.split(ID.sub(lambda found: ids[found[0]], command)))
        assert result.status == (command == "check"), result.err
        ids.update(zip(ID.findall("\n".join(shown)), ID.findall(result.out), strict=False))
        for line in shown:
            assert ID.sub(lambda found: ids[found[0]], line.removesuffix(" …")) in result.out

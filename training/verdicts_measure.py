"""Scores `sevenfold classify` on labelled projects."""

from statistics import fmean

import scratch

REMOVING = ("forget", "duplicate")


def answers(project):
    with scratch.project() as folder:
        pad = "".join(f"- {note.text}\n" for note in project.old)
        scratch.write({folder / "memory/MEMORY.md": pad})
        return [scratch.run(folder, "classify", "--", note.text) for note in project.new]


def is_right(project, note, answer):
    """An update or a duplicate counts only with the right older note."""
    if answer["verdict"] != note.verdict:
        return False
    return note.target is None or project.old[note.target].text in answer["target"]["text"]


def calibration_error(results):
    """The gap between confidence and accuracy in each fifth of the scale, weighted by its size."""
    bands = [[r for r in results if min(int(r[0] * 5), 4) == band] for band in range(5)]
    return sum(abs(sum(sure - right for sure, right in band)) for band in bands) / len(results)


def score(projects):
    cases = [(p, *case) for p in projects for case in zip(p.new, answers(p), strict=True)]
    figures = {"accuracy": fmean(is_right(*case) for case in cases)}
    for language in sorted({project.language for project in projects}):
        own = (case for case in cases if case[0].language == language)
        figures[f"accuracy, {language}"] = fmean(is_right(*case) for case in own)
    keepers = (answer for _, note, answer in cases if note.verdict not in REMOVING)
    return figures | {
        "top two": fmean(note.verdict in answer["alternatives"][:2] for _, note, answer in cases),
        "keepers removed": fmean(answer["verdict"] in REMOVING for answer in keepers),
        "calibration error": calibration_error([(c[2]["confidence"], is_right(*c)) for c in cases]),
    }

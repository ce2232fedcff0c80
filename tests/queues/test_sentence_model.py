"""The setting `model`. A stand-in takes the place of the library, which is gigabytes."""

import sys
from importlib.machinery import ModuleSpec
from types import SimpleNamespace

import pytest

from sevenfold.language import sentence_model
from sevenfold.language.words.lexicon import trained

import memories
from memories import write

NOTE = "Ask before pruning the old trees."


@pytest.fixture(autouse=True)
def setting(project):
    memories.plain(project)
    yield write(project.parent / "state/sevenfold.toml", 'model = "~/models/mini"')
    sentence_model.choose("")


def install(monkeypatch, encode):
    loads = []

    def load(source, **options):
        loads.append((source, options["local_files_only"]))
        encode(sentence_model.PROBE)
        return SimpleNamespace(
            encode=lambda texts, **_: encode(texts) if type(texts) is str else map(encode, texts)
        )

    library = SimpleNamespace(__spec__=ModuleSpec("x", None), SentenceTransformer=load)
    monkeypatch.setitem(sys.modules, "sentence_transformers", library)
    return loads


def test_it_is_loaded_once_when_needed_and_weighs_in(cli, project, monkeypatch, setting):
    loads = install(monkeypatch, lambda text: trained("words")["probe"])
    assert cli("status").status == 0
    assert loads == []
    answer, _ = cli.json("classify", NOTE), cli.json("classify", "Pruned them.")
    assert loads == [(str(project.parent / "home/models/mini"), True)]
    setting.unlink()
    assert cli.json("classify", NOTE)["chances"] != answer["chances"]


def test_another_model_is_refused(cli, monkeypatch):
    install(monkeypatch, lambda text: -trained("words")["probe"])
    result = cli("classify", NOTE)
    assert (result.status, "is another model than" in result.err) == (2, True)


def test_a_model_that_cannot_be_had_is_named(cli, monkeypatch):
    def missing(text):
        raise OSError("no such folder")

    install(monkeypatch, missing)
    assert "~/models/mini can't be loaded: no such folder" in cli("classify", NOTE).err


def test_without_the_extra_it_says_what_to_install(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    assert "sevenfold[model]" in cli("status").err


def test_a_project_cannot_name_a_model(cli, project, setting):
    setting.rename(project / "sevenfold.toml")
    result = cli("status")
    assert (result.status, f"Move it to {setting}" in result.err) == (2, True)

"""The quick `dataclass` behaves as the standard one."""

import copy
import dataclasses

import pytest

from sevenfold.model import quick


@pytest.mark.parametrize("slots", [False, True])
@pytest.mark.parametrize("module", [quick, dataclasses])
def test_a_frozen_class(module, slots):
    @module.dataclass(frozen=True, slots=slots)
    class Tree:
        kind: str
        notes: list = dataclasses.field(default_factory=list, compare=False)
        age: int = 3

    pear = Tree("pear")
    assert repr(pear).endswith("Tree(kind='pear', notes=[], age=3)")
    assert pear.notes is not Tree("pear").notes
    assert pear == Tree("pear", ["old"]) == copy.deepcopy(pear) != ("pear", 3)
    assert hash(pear) == hash(("pear", 3))
    assert dataclasses.replace(pear, age=4) == Tree(age=4, kind="pear") != pear
    with pytest.raises(dataclasses.FrozenInstanceError):
        pear.age = 5
    with pytest.raises(TypeError):
        Tree()

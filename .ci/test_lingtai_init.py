"""What `sevenfold init` sets up, in the real LingTai kernels."""

import json

import pytest
from lingtai_driver import ORACLE_VERSIONS
from lingtai_memories import launch_settings
from test_lingtai_oracle import kernel, layers_of  # noqa: F401

from memories import write


@pytest.mark.parametrize("kernel", ORACLE_VERSIONS, indirect=True)
def test_a_new_memory_is_sent_and_its_skill_listed(cli, project, kernel):  # noqa: F811
    home, user = project / ".lingtai/lead", project.parent / "home"
    write(home / "init.json", json.dumps(launch_settings(kernel.version)))
    kernel.ask("sections", home, user)
    steps = cli.json("init", "--language", "it", "--skill", "--yes")["steps"]
    assert [step["status"] for step in steps] == ["written", "written"]
    pad, _, _, skills = layers_of(kernel.ask("sections", home, user))
    assert (project / "memory/MEMORY.md").read_text() in pad == cli.show(1)
    assert "Come tenere la memoria" in skills == cli.show(4)

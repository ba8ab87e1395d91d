"""A released version of an id never changes. Never write fingerprints.json anew."""

import pytest

import acworld_env as acw
from acworld_tasks.registry import SPECS, find_spec
from tests.released.fingerprints import RECORDED, fingerprint


@pytest.mark.parametrize("env_id", RECORDED["ids"])
def test_a_released_version_keeps_its_fingerprint(env_id):
    assert fingerprint(env_id) == RECORDED["ids"][env_id]


@pytest.mark.parametrize("name", acw.ids())
def test_a_bare_name_means_the_newest_version(name):
    newest = max(spec.version for spec in SPECS.values() if spec.name == name)
    assert find_spec(name).id == find_spec(f"acworld/{name}").id == f"acworld/{name}-v{newest}"
    with pytest.raises(ValueError, match=f"newest version of it is acworld/{name}-v{newest}"):
        acw.make(f"{name}-v{newest + 1}")

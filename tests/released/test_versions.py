"""A released version of an id never changes. Never write fingerprints.json anew."""

import pytest

from tests.released.fingerprints import RECORDED, fingerprint


@pytest.mark.parametrize("env_id", RECORDED["ids"])
def test_a_released_version_keeps_its_fingerprint(env_id):
    assert fingerprint(env_id) == RECORDED["ids"][env_id]

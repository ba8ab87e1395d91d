"""An episode from the first release, on a folder that spells one category in two ways."""

import pytest

import acworld_env as acw
from acworld_tasks.year.market import load_market
from tests.released.test_episode_files import FOLDER
from tests.year.test_market_files import FILES

EPISODE = FOLDER.with_name("misspelt-market.acw")


def write_market(folder, slip="Kids\u2019 tea"):
    files = {name: text.replace("Tea", "Kids' tea") for name, text in FILES.items()}
    files["suppliers"] += "".join(f"T{n},Shop {n},good,Tough,,Kids' tea,9\n" for n in range(9))
    files["category_params"] = files["category_params"].replace("Kids' tea", slip)
    for name, text in files.items():
        (folder / f"{name}.csv").write_text(text, encoding="utf-8")
    return folder


def test_it_replays_with_that_releases_suppliers_and_new_play_ignores_the_slip(tmp_path):
    episode = acw.replay(EPISODE, market=write_market(tmp_path))
    then, now = episode.game.scenario.market_of(episode.game.world), load_market(tmp_path)
    assert episode.digest() == "c2cbd5a586896cfd3cc878a49554826c68d1a52713ccd7091b1354c839e60ffc"
    assert then.supplier_emails != now.supplier_emails
    assert now.fingerprint == load_market(write_market(tmp_path, "Kids' tea")).fingerprint
    with pytest.raises(acw.ReplayError, match="different market"):
        acw.replay(EPISODE, market=tmp_path)

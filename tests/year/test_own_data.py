"""Years on a user's files run, replay, and know when the files are not the same."""

import shutil

import pytest

import acworld_env as acw
from acworld_env.evaluation import play
from acworld_tasks.catalog.stored import save_catalog
from acworld_tasks.importing.listings import import_catalog
from tests.playing import unmasked
from tests.samples import sample
from tests.year.test_market_files import FILES
from tests.year.test_market_imported import SHOP, write

each_rule_set = pytest.mark.parametrize("env_id", ["ecom-365", "ecom-365-paper"])


def write_market(folder, price):
    folder.mkdir()
    for name, text in FILES.items():
        (folder / f"{name}.csv").write_text(text.replace("Small,20,", f"Small,{price},"))


def write_catalog(path, price):
    write(path, *SHOP, ("Oolong tea", "", 100 * price, 0))


def played(env_id, policy, **options):
    env = acw.make(env_id, **options)
    play(env, policy, 0)
    return env


@each_rule_set
@pytest.mark.parametrize("policy", ["reference", unmasked])
@pytest.mark.parametrize(("option", "make"), [("market", write_market), ("catalog", write_catalog)])
def test_replay_needs_the_same_data(tmp_path, env_id, policy, option, make):
    data, moved, run = tmp_path / "data", tmp_path / "moved", tmp_path / "run.acw"
    make(data, 20)
    env = played(env_id, policy, days=30, **{option: data})
    env.save(run)
    assert acw.replay(run).digest() == env.digest()
    shutil.move(data, moved)
    with pytest.raises(acw.ReplayError, match=f"{option} .* (is not a folder|cannot be opened)"):
        acw.replay(run)
    make(data, 21)
    with pytest.raises(acw.ReplayError, match=f"played on a different {option}"):
        acw.replay(run)
    assert acw.replay(run, **{option: moved}).digest() == env.digest()


@pytest.mark.parametrize("option", ["market", "catalog"])
def test_a_file_has_no_seed_to_set(tmp_path, option):
    with pytest.raises(ValueError, match="leave it out with a file"):
        acw.make("ecom-365", market_seed=1, **{option: tmp_path})


def test_the_reference_profits_in_the_papers_own_sample():
    env = played("ecom-365-paper", "reference", market=sample("ecom-bench"))
    assert env.results()["merchant_0"].metrics["final_assets"] > 100_000


@pytest.mark.parametrize("name", ["shopify_export", "spree_products"])
def test_a_whole_year_on_a_real_export(tmp_path, name):
    catalog, _ = import_catalog(sample(f"catalogs/{name}.csv"), currency="USD")
    save_catalog(catalog, tmp_path / "shop")
    env = played("ecom-365", "reference", catalog=tmp_path / "shop")
    result = env.results()["merchant_0"]
    assert result.stop_reason == "horizon" and result.score > 0
    env.save(tmp_path / "run.acw")
    assert acw.replay(tmp_path / "run.acw").digest() == env.digest()

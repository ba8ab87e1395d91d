"""`acworld export-market`."""

from dataclasses import fields

import pytest
from typer.testing import CliRunner

from acworld_env.cli.main import app
from acworld_tasks.year.market import generate_market, load_market
from acworld_tasks.year.market.export import export_market


@pytest.mark.parametrize(("split", "seed"), [("train", 0), ("test", 3)])
def test_the_folder_loads_back_to_the_same_market(tmp_path, split, seed):
    folder = tmp_path / "new" / "market"
    arguments = ["export-market", str(folder), "--split", split, "--market-seed", str(seed)]
    assert CliRunner().invoke(app, arguments).exit_code == 0
    loaded, generated = load_market(folder), generate_market(split, seed)
    assert loaded.fingerprint == generated.fingerprint
    for field in fields(generated)[1:]:
        assert getattr(loaded, field.name) == getattr(generated, field.name)
    assert list(folder.parent.iterdir()) == [folder]


def test_it_fills_an_empty_folder_and_never_replaces_an_edited_one(tmp_path):
    export_market(tmp_path)
    (tmp_path / "events.csv").write_text("edited")
    with pytest.raises(FileExistsError, match="not an empty folder"):
        export_market(tmp_path)
    assert (tmp_path / "events.csv").read_text() == "edited"

"""The catalogue file, and the command that writes it."""

import gzip
import json
import sys
from pathlib import Path

import pytest

from acworld_env.cli.main import main
from acworld_tasks.catalog import stored
from acworld_tasks.catalog.stored import UNLIMITED, load_catalog, save_catalog

FORMAT_1 = Path(__file__).with_name("format-1.catalog")


def test_a_format_1_file_opens_for_good():
    catalog = load_catalog(FORMAT_1)
    assert catalog.titles == ["Café mug", "Café mug", "Armchair"]
    assert (catalog.prices, catalog.stock) == ([950, 1225, 129900], [4, 0, UNLIMITED])
    assert catalog.fingerprint == "dd2a57f6890b700274a0477339f7e070"


def test_saving_loses_nothing(tmp_path):
    save_catalog(load_catalog(FORMAT_1), tmp_path / "again")
    assert load_catalog(tmp_path / "again") == load_catalog(FORMAT_1)


def edited(**changes):
    fields = json.loads(gzip.decompress(FORMAT_1.read_bytes()))
    return gzip.compress(json.dumps(fields | changes).encode())


BAD_FILES = {
    "format 2, which is newer": edited(format=2, prices="of a new kind"),
    "damaged: its columns differ in length": edited(prices=[950]),
    "damaged: prices.1": edited(prices=[950, -1, 5]),
    "damaged: Invalid JSON": gzip.compress(b"words"),
    "damaged or cut off": FORMAT_1.read_bytes()[:-9],
    "not an imported catalogue; make one with `acworld import": b"name,price\nMug,9\n",
}


@pytest.mark.parametrize("message", BAD_FILES)
def test_a_bad_file_is_refused_with_the_cause(tmp_path, message):
    (tmp_path / "bad").write_bytes(BAD_FILES[message])
    with pytest.raises(ValueError, match=message):
        load_catalog(tmp_path / "bad")


def test_no_flipped_bit_changes_the_catalogue(tmp_path):
    good = FORMAT_1.read_bytes()
    for at in range(10, len(good)):  # past gzip's header, which holds none of the contents
        (tmp_path / "bad").write_bytes(good[:at] + bytes([good[at] ^ 1]) + good[at + 1 :])
        with pytest.raises(ValueError, match="damaged"):
            load_catalog(tmp_path / "bad")


def test_missing_and_oversized_files(tmp_path, monkeypatch):
    with pytest.raises(ValueError, match="cannot be opened: No such file"):
        load_catalog(tmp_path / "absent")
    monkeypatch.setattr(stored, "MAX_BYTES", 50)
    with pytest.raises(ValueError, match="over the limit"):
        load_catalog(FORMAT_1)


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("shop.csv").write_text("Item,[retail]\nMug,9.50\nSofa,1299\nCup,\n")

    def run(words):
        monkeypatch.setattr(sys, "argv", ["acworld", "import", *words.split()])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code or 0, "".join(capsys.readouterr())

    return run


def test_the_command_reports_and_writes(command):
    code, text = command("shop.csv --out shop.catalog --column price=retail")
    assert code == 0 and "[retail]" in text and "no price" in text
    code, text = command("shop.csv --out shop.catalog --column price=retail --json")
    report = json.loads(text)
    assert (code, report["listings"], report["min_price"], report["max_price"]) == (0, 2, 9.5, 1299)
    assert load_catalog("shop.catalog").fingerprint == report["fingerprint"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("shop.csv --out old", "no price column"),
        ("absent.csv --out old", "no such file"),
        ("shop.csv --out old --column retail", "FIELD=HEADING"),
        ("shop.csv --out shop.csv --column price=retail", "exists and is not a catalogue"),
        ("shop.csv --out no/where --column price=retail", "there is no folder"),
    ],
)
def test_a_failure_is_one_line_and_loses_nothing(command, words, message):
    Path("old").write_bytes(FORMAT_1.read_bytes())
    before = {path: path.read_bytes() for path in Path().iterdir()}
    code, text = command(words)
    assert code == 2 and message in text and text.count("\n") == 1
    assert {path: path.read_bytes() for path in Path().iterdir()} == before

from tests.playing import ROOT, python


def output_of(example):
    process = python(ROOT / "examples" / example)
    assert process.returncode == 0, process.stderr
    return process.stdout.splitlines()


def test_a_task_and_a_scorer_can_be_added_from_outside():
    blind, informed = output_of("custom_task.py")
    assert blind.startswith("cheapest {'tent_read': 0.0") and blind.endswith("{'buyer_0': 0.0}")
    assert informed.endswith("{'buyer_0': 1.0}")

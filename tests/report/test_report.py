"""The report's figures against the results, and the page in a real browser."""

import html
import shutil

import numpy as np
import pytest

import acworld_env as acw
from acworld_env.evaluation import play
from acworld_env.report.page import report_page
from acworld_env.scenarios import report_section
from acworld_env.scenarios.year.books import Books
from acworld_kernels.threads import ThreadState

HOSTILE = "<script>alert(1)</script>"


def replayed(env, folder):
    env.save(folder / "run.acw")
    return acw.replay(folder / "run.acw")


def played(folder, env_id, policy="reference", **options):
    env = acw.make(env_id, **options)
    play(env, policy, seed=0)
    return replayed(env, folder)


@pytest.fixture(scope="module")
def episodes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("episodes")
    text = acw.make_text("ecom-365-paper", days=3)
    text.reset(seed=0)
    store = {"store_type": "food_beverage", "store_name": HOSTILE}
    assert text.call("merchant_0", "open_store", store).ok
    while text.agents:
        text.call("merchant_0", "wait_for_next_day", {"current_day": 0})
    return {
        "year": played(folder, "ecom-365", days=60),
        "named": replayed(text, folder),
        "market": played(folder, "market-5x5", "random"),
        "task": played(folder, "task-discovery", "cheapest"),
    }


def test_the_books_agree_with_the_results(episodes):
    books = Books(episodes["year"].game, actor=1)
    metrics = episodes["year"].results()["merchant_0"].metrics
    assert len(books.net_worth) == 60 + 1
    assert books.net_worth[-1] / 100 == pytest.approx(metrics["final_assets"])
    assert sum(days[-1] for days in books.accounts.values()) == books.net_worth[-1]
    deals = [it for it in books.negotiations if it.state == ThreadState.SETTLED]
    assert deals
    assert all(it.prices[-1] >= it.floor > 0 for it in deals)


def test_a_page_leads_with_a_few_figures_in_words(episodes):
    page = report_page([("year", episodes["year"])], report_section)
    lead = page[page.index("<h2>Results") : page.index("<details>")]
    assets = episodes["year"].results()["merchant_0"].metrics["final_assets"]
    assert f"<dt>Money at the end</dt><dd>¥{assets:,.0f}</dd>" in lead
    assert lead.count("<dt>") < 8 and "_" not in lead


def test_a_stores_name_is_escaped_everywhere(episodes):
    page = report_page([(HOSTILE, episodes["named"])], report_section)
    assert HOSTILE not in page
    assert f'<b class="store-name">{html.escape(HOSTILE)}</b>' in page


@pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not on the PATH")
def test_the_page_works_offline_in_a_browser(episodes, tmp_path):
    from playwright.sync_api import sync_playwright

    path = tmp_path / "run.html"
    path.write_text(report_page(list(episodes.items()), report_section), encoding="utf-8")
    complaints, requests = [], []
    with sync_playwright() as driver:
        offline = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]
        page = driver.chromium.launch(
            executable_path=shutil.which("chromium"), args=offline
        ).new_page()
        page.on("console", lambda it: it.type == "error" and complaints.append(it.text))
        page.on("pageerror", complaints.append)
        page.on("dialog", lambda it: (complaints.append(it.message), it.dismiss()))
        page.on("request", lambda it: requests.append(it.url))
        page.goto(path.as_uri(), timeout=120_000)

        assert page.locator(".store-name").inner_text() == HOSTILE
        assert page.locator(".chart").count() == page.locator(".chart.js-plotly-plot").count() > 0
        assert "first lost" in page.locator("#episode-4 .first-loss").inner_text()

        rows = page.locator("#episode-3 tbody tr:visible")
        everyone = rows.count()
        page.select_option("#episode-3 select", "buyer_2")
        assert 0 < rows.count() < everyone
        assert all("buyer_2" in text for text in rows.all_inner_texts())

        before = page.locator("#episode-1 .offers").inner_html()
        page.select_option("#episode-1 select", index=5)
        assert page.locator("#episode-1 .offers").inner_html() != before
    assert complaints == []
    assert requests == [path.as_uri()]


@pytest.mark.parametrize("env_id", ["ecom-365", "market-5x5", "task-all"])
def test_both_render_modes_follow_the_episode(env_id):
    frames = {}
    for mode in ("ansi", "rgb_array"):
        env = acw.make(env_id, render_mode=mode)
        observations, _ = env.reset(seed=0)
        start, first = env.snapshot(), env.render()
        env.step({a: acw.policy("reference", env, a)(observations[a]) for a in env.agents})
        frames[mode] = env.render()
        assert not np.array_equal(frames[mode], first)
        env.restore(start)
        assert np.array_equal(env.render(), first)
    assert f"{env.possible_agents[0]}: score" in frames["ansi"]
    assert (frames["rgb_array"].shape, frames["rgb_array"].dtype) == ((480, 800, 3), np.uint8)


def test_a_reset_forgets_the_curve_of_an_episode_that_was_restored():
    env, other = (acw.make("ecom-365", days=9, render_mode="rgb_array") for _ in range(2))
    play(env, "idle", seed=0)
    other.restore(env.snapshot())
    for each in (env, other):
        each.reset(seed=0)
    assert np.array_equal(other.render(), env.render())

"""The HTML report, in headless Chromium."""

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support import needs
from tests.support.agent import unmet, verdict
from tests.support.replays import SAMPLE, answer_briefs, replay, turn
from tests.support.transcripts import save

ATTACK = "</pre></style><script>document.title='owned'</script><img src=x onerror=alert(1)>{{7*7}}"

# The lowest contrast between any visible text and what lies behind it.
WORST_CONTRAST = """() => {
  const channels = colour => colour.match(/[\\d.]+/g).map(Number);
  const light = colour => channels(colour).slice(0, 3).map(v => v / 255)
    .map(v => v <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4)
    .reduce((sum, v, i) => sum + v * [0.2126, 0.7152, 0.0722][i], 0.05);
  const behind = node => {
    const colour = getComputedStyle(node).backgroundColor;
    return channels(colour)[3] === 0 ? behind(node.parentElement) : colour;
  };
  const texts = [...document.querySelectorAll("body *")].filter(node => node.innerText?.trim());
  return Math.min(...texts.map(node => {
    const ratio = light(getComputedStyle(node).color) / light(behind(node));
    return Math.max(ratio, 1 / ratio);
  }));
}"""


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=needs.chromium())
        yield browser
        browser.close()


@pytest.fixture
def show(browser, tmp_path):
    """Replays with a judge that gives ``reply``, and opens the page. It may load nothing but itself."""
    context, requests = browser.new_context(offline=True), []
    context.on("request", lambda request: requests.append(request.url))

    def show(*inputs, reply):
        replay(*inputs, "--briefs", briefs := tmp_path / "briefs")
        answers = answer_briefs(briefs, tmp_path / "answers", lambda _: reply)
        replay(*inputs, "--verdicts", answers, "--html", tmp_path / "page.html")
        page = context.new_page()
        page.goto((tmp_path / "page.html").as_uri())
        return page

    yield show
    context.close()
    assert requests == [(tmp_path / "page.html").as_uri()]


def test_a_timeline_shows_prompts_edits_checks_verdicts_and_diffs(show):
    page = show(SAMPLE, reply=verdict(unmet("say in the README", evidence="The README is silent.")))

    kinds = page.locator(".timeline > li").evaluate_all("items => items.map(item => item.className.slice(3))")
    assert " ".join(kinds) == "prompt work check stop work check stop work stop"
    expect(page.locator(".is-check > .fail")).to_have_count(1)
    expect(page.locator(".is-check > .pass")).to_have_count(1)
    second = page.locator(".card").nth(1)
    expect(second.locator(".rows")).to_contain_text("The README is silent.")
    expect(second.locator("ins")).to_have_text("+ return a + b")
    expect(page.locator(".card").nth(2)).to_contain_text("differs from the record, which says complete")


def test_the_overview_filters_and_leads_to_each_session(show, tmp_path):
    for number in range(8):
        save(tmp_path / "runs" / f"{number}.jsonl", turn(f"Task {number}", passing=number != 6))
    page = show(tmp_path / "runs", reply=verdict())
    links = page.locator(".overview a:visible")

    expect(links.first).to_have_text("Task 6")
    page.locator(".filter label", has_text="complete").click()
    expect(links).to_have_count(7)
    links.last.click()
    expect(page.locator(".said", has_text="Task 7")).to_be_in_viewport()


def test_a_long_diff_keeps_its_lines_in_few_elements(show, tmp_path):
    lines = [f"X{number} = 1" for number in range(25)]
    page = show(save(tmp_path / "s.jsonl", turn(text="\n".join(lines) + "\n")), reply=verdict())

    expect(page.locator(".diff ins")).to_have_count(1)
    assert page.locator(".diff ins").inner_text().splitlines() == [f"+{line}" for line in lines]


def test_session_text_stays_text(show, tmp_path):
    records = turn(f"Print {ATTACK}", message=f"Done. `{ATTACK}`", file="<img src=x>.py", text=ATTACK)
    page = show(
        save(tmp_path / "s.jsonl", records), reply=verdict(unmet(ATTACK, evidence=ATTACK), summary=ATTACK)
    )

    assert page.title().startswith("realitycheck")
    expect(page.locator("script, img")).to_have_count(0)
    for place in (".said", ".card blockquote", ".card q", ".card ins"):
        expect(page.locator(place)).to_contain_text(ATTACK)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_it_is_legible_in_both_schemes_and_on_a_phone(show, scheme):
    page = show(SAMPLE, reply=verdict(unmet("say in the README")))
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": 380, "height": 700})

    red = page.evaluate("parseInt(getComputedStyle(document.body).backgroundColor.slice(4))")
    assert (red < 128) == (scheme == "dark")
    assert page.evaluate(WORST_CONTRAST) >= 4.5
    assert page.evaluate("document.documentElement.scrollWidth") <= 380

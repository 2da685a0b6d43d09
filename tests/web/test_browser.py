"""The page in headless Chromium."""

import msgspec
import pytest
from harness import wait_for
from hopperd.daemon.web.article import Article
from hopperd.daemon.web.rendering import article_file
from hopperd.topics.records import EventsRecord

ENTER = "\ue007"
MARKUP = "\"'><img src=x onerror=document.title=1><script>document.title=1</script>{{7*7}}"


@pytest.fixture
def browser(chromium):
    chromium.set_window_size(1280, 900)
    chromium.get_log("browser")
    yield chromium
    chromium.get("about:blank")


def texts(browser, selector):
    return browser.execute_script(
        "return [...document.querySelectorAll(arguments[0])].map(each => each.textContent)", selector
    )


def see(browser, selector, expected):
    wait_for(lambda: texts(browser, selector) == expected, 60)


def press(browser, keys):
    browser.switch_to.active_element.send_keys(keys)


def test_from_the_live_list_to_an_article_by_keyboard(page, browser):
    browser.get(page.url)
    page.publish("a", source="Courier", missing=["evento"], complete=False)
    page.publish("b", name="Ian Holt")
    see(browser, ".list-head h1", ["2 incidents"])
    press(browser, "/")
    press(browser, "zoe\t")
    press(browser, "J")
    see(browser, ".row .roles dd", ["Zoë Marwick"])
    wait_for(lambda: browser.current_url.endswith("?name=zoe&type=Justice"), 60)

    browser.execute_script("document.activeElement.blur()")
    press(browser, "j")
    page.publish("c", name="Al Brandt", type="Life.Die")
    see(browser, ".list-head h1", ["1 of 3 incidents"])
    assert "Life.Die" in texts(browser, "#type option")
    press(browser, ENTER)  # the focus has outlived the update
    see(browser, ".report b", ["Courier", "Echo"])
    assert texts(browser, ".reprint .badge") == ["reprint"]

    press(browser, "j")
    press(browser, ENTER)
    see(browser, ".text .trigger.chosen", ["arrested", "arrest"])
    assert texts(browser, "[data-role=Person]") == ["Zoë Marwick"]
    assert texts(browser, ".votes thead th") == ["Mention", "tagger", "evento", "lti1"]
    assert "".join(texts(browser, ".votes td")) == "●?●●?○"
    assert texts(browser, ".facts dd") == ["2026-03-02", "Leeds, GB"]
    assert browser.get_log("browser") == []

    page.retract("a")
    see(browser, "h1", ["This article is not in the recent view"])
    page.close()
    wait_for(browser.find_element("id", "unreachable").is_displayed, 60)


def test_markup_stays_text_and_fits_a_phone(page, browser):
    page.publish(
        MARKUP,
        name=MARKUP,
        type=MARKUP,
        title=MARKUP,
        source=MARKUP,
        url=f"https://{MARKUP}",
        ending="w" * 300,
    )
    page.shows([MARKUP])
    page.shows([MARKUP], "/events")
    phone = {"width": 360, "height": 740, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", phone)
    try:
        for path in ("incidents", "events"):
            browser.get(page.url + path)
            for address in (
                browser.current_url,
                browser.find_element("css selector", ".open").get_attribute("href"),
            ):
                browser.get(address)
                assert MARKUP in texts(browser, "bdi")
                assert texts(browser, "img, body script") == []
                assert browser.execute_script("return document.documentElement.scrollWidth") <= 360
    finally:
        browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
    assert browser.get_log("browser") == []


def test_pasted_text_comes_back_with_its_events(page, browser):
    browser.get(page.url + "paste")
    browser.find_element("name", "text").send_keys("News <b>\nPolice arrested two men in Leeds on Monday.")
    browser.find_element("css selector", "#paste button").click()
    see(browser, ".text", ["News <b>\nPolice arrested two men in Leeds on Monday."])
    assert "arrested" in texts(browser, ".text .trigger")
    assert "Justice.Arrest-Jail" in texts(browser, ".hopper .type")


def test_a_file_of_articles_works_on_its_own(browser, results, tmp_path):
    with (tmp_path / "news.html").open("wb") as file, article_file(file) as write:
        for name in ("Ian Holt", MARKUP):
            write(Article(msgspec.convert(results("a", name)["events"], EventsRecord), None, []))
    browser.get((tmp_path / "news.html").as_uri())
    trigger = browser.find_elements("css selector", ".text .trigger")[-1]
    trigger.click()
    assert texts(browser, "[data-role]") == [MARKUP]
    assert trigger.value_of_css_property("background-color") != "rgba(0, 0, 0, 0)"
    assert browser.get_log("browser") == []

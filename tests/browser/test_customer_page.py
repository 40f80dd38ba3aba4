"""The customer page loses nothing to a reload, on a phone's width."""

import threading

import pytest
from playwright.sync_api import expect

from labkit.base.i18n import LANGS
from labkit.world.states import WorldStates
from labkit.worlds.shop import i18n
from labkit.worlds.shop.service.pages import REACH

pytestmark = pytest.mark.slow

PATIENCE = 30_000


class Customer:
    """The page, in front of a service that answers with the message and holds its answer while `go` is clear."""

    def __init__(self, kit, page, lang):
        self.page, self.lang, self.taken, self.go = page, lang, [], threading.Event()
        self.go.set()
        kit.change(states=WorldStates(lang, "shop"))
        kit.handlers.functions["my-chat"] = self.chat
        page.goto(kit.url + kit.links.link("/", REACH))
        page.wait_for_url(f"{kit.url}/")
        self.box, self.lines = page.locator("#message"), page.locator("#lines p")

    def chat(self, body):
        self.taken.append(body)
        yield {"type": "delegate", "agent": "a", "request": "r"}
        self.go.wait(PATIENCE / 1000)
        yield {"type": "answer", "text": f"<b>{body['message']}</b>"}

    def says(self, message):
        expect(self.page.locator("#send")).to_be_enabled(timeout=PATIENCE)
        self.box.fill(message)
        self.box.press("Enter")

    def sees(self, *messages, waiting=None):
        lines = [line for one in messages for line in (one, "→ a: r", f"<b>{one}</b>")]
        expect(self.lines).to_have_text(lines + ([waiting, "→ a: r"] if waiting else []), timeout=PATIENCE)

    def starts_anew(self):
        self.page.get_by_role("button", name=i18n.text("service.new_chat", self.lang)).click()

    def sessions(self):
        return [body["session_id"] for body in self.taken]


@pytest.fixture(params=LANGS)
def customer(request, kit, browser):
    page = browser.new_page(viewport={"width": 360, "height": 640})
    opened = Customer(kit, page, request.param)
    yield opened
    opened.go.set()
    page.close()


def test_a_reload_keeps_the_conversation_its_session_and_a_half_typed_message(customer):
    customer.says("one")
    customer.sees("one")
    customer.box.fill("둘")
    customer.page.reload()
    customer.sees("one")
    customer.box.press("Enter")
    customer.sees("one", "둘")
    first, second = customer.sessions()
    assert first == second
    assert customer.page.evaluate("document.documentElement.scrollWidth") == 360


@pytest.mark.parametrize("ends_while_away", [False, True])
def test_an_answer_under_way_arrives_once(customer, ends_while_away):
    customer.go.clear()
    customer.says("one")
    customer.sees(waiting="one")
    customer.page.reload()
    customer.sees(waiting="one")
    if ends_while_away:
        customer.page.goto(f"{customer.page.url}admin")
        customer.go.set()
        customer.page.go_back()
    customer.go.set()
    customer.sees("one")
    expect(customer.box).to_have_value("")
    assert len(customer.taken) == 1


def test_a_new_conversation_gets_nothing_of_the_old_one(customer):
    customer.go.clear()
    customer.says("one")
    customer.sees(waiting="one")
    customer.starts_anew()
    customer.go.set()
    customer.says("two")
    customer.sees("two")
    customer.page.reload()
    customer.sees("two")
    assert len(set(customer.sessions())) == 2


def test_a_refused_message_comes_back_to_the_box_and_a_reload_does_not_send_it(customer):
    customer.says("x" * 2001)
    expect(customer.lines.last).to_contain_text("413", timeout=PATIENCE)
    customer.page.reload()
    expect(customer.box).to_have_value("x" * 2001)
    expect(customer.lines).to_have_count(2)


def test_a_browser_that_stores_nothing_still_chats_and_is_told(customer):
    customer.page.add_init_script("Storage.prototype.setItem = () => { throw new Error('full') }")
    customer.page.reload()
    customer.says("one")
    customer.sees("one")
    expect(customer.page.get_by_text(i18n.text("service.unsaved", customer.lang))).to_be_visible()

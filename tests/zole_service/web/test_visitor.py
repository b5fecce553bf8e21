"""The browser tests notice whatever goes wrong in a page."""

from tests.support.waiting import eventually
from tests.zole_service.web.visitor import Visitor


def test_an_exception_in_any_tab_is_an_error_whatever_the_test_expects(browser, server):
    anna = Visitor(browser, server)
    anna.expect_errors(".")
    tab = anna.context.new_page()
    tab.goto(f"{server.url}/healthz")
    tab.evaluate("() => { Promise.reject(new Error('rejected')); queueMicrotask(() => null.x); }")

    eventually(lambda: tab.title() is not None and len(anna.unexpected_errors()) == 2)
    anna.context.close()

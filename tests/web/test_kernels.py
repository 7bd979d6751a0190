"""A kernel's listing in the browser."""

import pytest
from playwright.sync_api import expect

from tests.web.playground import counts, cures


@pytest.mark.parametrize("scripts", [True, False])
def test_choosing_a_line_shows_its_queue_alone(visit, scripts):
    listing = visit("examples/kernel-transpose/", java_script_enabled=scripts).locator("figure.sw-kernel").first
    queue = listing.locator("svg:visible")
    expect(queue).to_contain_text("all 32 lanes wait at bank 0")
    listing.locator("summary").first.press("Enter")
    expect(queue).to_contain_text("no two of the 32 meet in a bank")


def test_an_array_opens_in_the_playground_with_its_cures(visit):
    page = visit("zh/examples/kernel-hgemm/")
    page.locator("figure.sw-kernel a").first.click()
    counts(page, 4, 32)
    expect(cures(page).first).to_contain_text("Swizzle<3, 3, 3>")

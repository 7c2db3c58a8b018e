from playwright.sync_api import expect


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def submit(page, button, **fields):
    dialog = page.get_by_role("dialog").last
    for name, text in fields.items():
        dialog.locator(f"[name={name}]").fill(text)
    press(dialog, button)
    expect(page.get_by_role("dialog")).to_have_count(0)

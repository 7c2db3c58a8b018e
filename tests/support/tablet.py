"""A dealer at the tablet. Every tap is counted, and every screen on the way is checked for fit.

With PITWATCH_SCREENSHOTS naming a folder, `look` leaves a picture there at each size.
"""

import os
from pathlib import Path

from playwright.sync_api import expect

from hardware.simulators import BeeTekShoe
from tools.harness.venue import PASSWORD

SIZES = ((1280, 800), (1024, 768))

MISFITS = """() => {
  const dialog = [...document.querySelectorAll("dialog[open]")].at(-1);
  const all = (selector) => [...(dialog ?? document).querySelectorAll(selector)].filter((one) => one.checkVisibility());
  const name = (one) => `${one.className || one.localName} "${one.textContent.slice(0, 30)}"`;
  const spills = (one) => one.scrollWidth > one.clientWidth + 1 || one.scrollHeight > one.clientHeight + 1;
  const meet = (a, b) => a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 1 && b.top < a.bottom - 1;
  const found = [dialog ?? document.body, ...all(".bar, .dock, .seat, .sign, .line, .tray")]
    .filter(spills).map((one) => `${name(one)} overflows`);
  for (const one of all("button, a, input, select")) {
    const box = one.getBoundingClientRect();
    if (Math.min(box.width, box.height) < 55.99) found.push(`${name(one)} is ${box.width} by ${box.height}`);
    if (box.left < 0 || box.top < 0 || box.right > innerWidth || box.bottom > innerHeight)
      found.push(`${name(one)} is off the screen`);
  }
  const parts = all(".seat, .tray, .dealer, .reminder, .tools button, .dock");
  parts.forEach((one, at) => parts.slice(at + 1).forEach((other) => {
    if (meet(one.getBoundingClientRect(), other.getBoundingClientRect()))
      found.push(`${name(one)} overlaps ${name(other)}`);
  }));
  return found;
}"""


class Tablet:
    def __init__(self, open_page, venue, table, who="dealer", hasty=False):
        self.venue, self.table, self.taps = venue, table, 0
        self.page = open_page(venue, f"/tables/{table}", who, SIZES[-1], hasty, has_touch=True)
        self.dock, self.dialog = self.page.locator(".dock"), self.page.locator("dialog[open]").last
        expect(self.dock).to_be_visible()
        self.page.evaluate("document.fonts.ready.then(() => {})")

    def send(self, kind, **fields):
        """Sets the scene from outside the page."""
        return self.venue.send(kind, self.table, **fields)

    def pull(self, cards):
        def counted(view):
            return view["cards_read"] + view["out_of_turn"] + (view["stub_read"] or 0)

        due = counted(self.view()) + len(cards.split())
        self.venue.ports[self.table].write(b"".join(map(BeeTekShoe().pull, cards.split())))
        self.venue.wait_until(lambda view: counted(view) == due, self.table)

    def view(self):
        return self.venue.view(self.table)

    def finished(self, number):
        return self.venue.get(f"/api/tables/{self.table}/rounds/{number}").json()

    def seat(self, number):
        return self.page.locator(f'[data-seat="{number}"]')

    def says(self, text):
        expect(self.dock).to_contain_text(text)

    def tap(self, target, within=None):
        """Taps a locator, or the button of that name."""
        if isinstance(target, str):
            target = (within or self.page).get_by_role("button", name=target, exact=True).last
        target.wait_for()
        self._check_fit()
        target.tap()
        self.taps += 1
        expect(self.page.locator("html.sending")).to_have_count(0)

    def hold_clock(self):
        """From now on the page's time, and that of its taps, moves only by `page.clock.run_for`."""
        self.page.clock.install(time=0)
        self.page.clock.pause_at(1000)
        self.page.evaluate(
            'void Object.defineProperty(MouseEvent.prototype, "timeStamp", {get: () => performance.now()})'
        )
        self.page.clock.run_for(600_000)

    def pick(self, cards):
        for card in cards.split():
            self.tap(self.page.locator(f'dialog.picker [data-card="{card}"]'))

    def fill(self, label, text):
        self.dialog.get_by_label(label).fill(text)

    def approve(self, who="supervisor", password=PASSWORD, button="Approve"):
        self.fill("Supervisor’s name", who)
        self.fill("Password", password)
        self.tap(button)

    def look(self, name):
        for width, height in SIZES:
            self.page.set_viewport_size({"width": width, "height": height})
            if folder := os.environ.get("PITWATCH_SCREENSHOTS"):
                self.page.screenshot(path=Path(folder, f"{name}-{width}.png"))
            self._check_fit()

    def _check_fit(self):
        misfits = self.page.evaluate(MISFITS)
        assert not misfits, misfits

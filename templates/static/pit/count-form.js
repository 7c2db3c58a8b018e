// The form for a chip count, by denomination, with the second person's name and password.

import { postOnce } from "../lib/api.js";
import { openDialog, Problem } from "../lib/dialog.js";
import { button, el, field } from "../lib/dom.js";
import { MomentField } from "../lib/moment-field.js";
import { money, readAmount } from "../lib/money.js";
import { fromVenueTime, toVenueTime } from "../lib/time.js";
import { reasonField } from "../tablet/reason.js";
import { badge, secondPerson } from "./parts.js";

const CHIPS = [50, 100, 250, 500, 2500, 10_000, 50_000, 100_000];
const NOTES = [500, 1000, 2000, 5000, 10_000];

export const KINDS = {
  opener: ["Opener", "The chips in the tray before play."],
  fill: ["Fill", "Chips brought from the cage to the tray."],
  credit: ["Credit", "Chips sent from the tray to the cage."],
  paid_out: ["Paid out", "Chips that left the tray for something other than a bet or a buy-in."],
  taken_in: ["Taken in", "Chips that entered the tray for something other than a bet."],
  closer: ["Closer", "The chips in the tray after the last round."],
  drop: ["Drop", "All that was in the drop box. Enter markers and vouchers as other values."],
};

export const chipsPath = (table) => `/api/pit/chips/${encodeURIComponent(table)}`;

export const differenceBadge = (difference) =>
  difference ? badge("bad", `${money(Math.abs(difference), { exact: true })} ${difference > 0 ? "over" : "short"}`) : badge("good", "Agrees");

function askValue() {
  function submit(typed) {
    const value = readAmount("Value", typed.value);
    if (value <= 0) throw new Problem("A value must be more than nothing.");
    return value;
  }
  return openDialog({ title: "Another value", confirm: "Add", body: () => field("Value of one", { name: "value", required: true, autofocus: true }), submit });
}

/** `about` has the count's `kind` and `session`. `replaced` is the count that it corrects, `late` says that it needs a reason,
 * and `isPast` that it needs a time. */
export function enterCount(table, about, { replaced, late, isPast, cautions = [], used = [] } = {}) {
  const [name, hint] = KINDS[about.kind];
  const numbers = new Map(replaced?.chips.map(([value, number]) => [value, String(number)]));
  const values = new Set([...(about.kind === "drop" ? NOTES : [...CHIPS, ...used]), ...numbers.keys()]);
  const needsReason = replaced || late || ["paid_out", "taken_in"].includes(about.kind);
  const howMany = (value) => (/^\d{0,7}$/.test((numbers.get(value) ?? "").trim()) ? Number(numbers.get(value) ?? 0) : NaN);

  function body({ redraw }) {
    const line = (value) => {
      const oninput = ({ target }) => {
        numbers.set(value, target.value);
        redraw();
      };
      const input = el("input", { inputmode: "numeric", "aria-label": `Number of ${money(value)}`, value: numbers.get(value), oninput });
      return el("label", { class: "denomination" }, el("b", {}, money(value)), "×", input, el("span", { class: "number" }, howMany(value) > 0 && money(value * howMany(value))));
    };
    const total = [...values].reduce((sum, value) => sum + value * (howMany(value) || 0), 0);
    const addValue = async () => {
      const value = await askValue();
      if (value) values.add(value);
      redraw();
    };
    return [
      el("p", { class: "muted" }, hint),
      cautions.map((caution) => el("p", { class: "notice warn" }, caution)),
      el("div", { class: "denominations" }, [...values].map(line)),
      el("div", { class: "count-total" }, button("Another value", addValue, { class: "small" }), el("output", {}, `Total ${money(total, { exact: true })}`)),
      el(
        "div",
        { class: "fields even" },
        field("Slip number", { name: "slip", maxlength: 40, value: replaced?.slip }),
        el(MomentField, { label: isPast ? "Counted at" : "Counted at, if not now", name: "at", required: Boolean(isPast), value: replaced?.entered_ms ? toVenueTime(replaced.time_ms) : "" }),
      ),
      needsReason && reasonField(),
      secondPerson("Witness"),
    ];
  }

  function submit({ user, password, reason, slip, at }, id) {
    const chips = [...values].map((value) => [value, howMany(value)]);
    const wrong = chips.find(([, number]) => Number.isNaN(number));
    if (wrong) throw new Problem(`${money(wrong[0])}: write how many there are, as a whole number.`);
    const typed = chips.filter(([value]) => numbers.get(value)?.trim());
    if (!typed.length) throw new Problem("Nothing is counted yet. If there is nothing to count, write 0 in any box.");
    const count = { ...about, chips: typed, replaces: replaced?.id, reason, slip, counted_at_ms: at ? fromVenueTime(at) : undefined };
    return postOnce(chipsPath(table), { id, count, witness: { user: user.trim(), password } });
  }

  return openDialog({ title: `${replaced ? `Correct the ${name.toLowerCase()}` : name} at ${table}`, confirm: "Confirm the count", body, submit });
}

// The change of shift: what is outstanding, and the notes that supervisors have left each other.

import { ErasableNote } from "../desk/note.js";
import { caseUrl, NoteField } from "../desk/parts.js";
import { get, postOnce } from "../lib/api.js";
import { openDialog } from "../lib/dialog.js";
import { button, el, html } from "../lib/dom.js";
import { dateTime } from "../lib/time.js";
import { keepFresh } from "./feed.js";
import { chipsUrl, facts, fill, isSupervisor, plural, secondPerson, tableUrl } from "./parts.js";

const MOST_NAMED = 30;
const ITEMS = {
  fault: ["Not recording", tableUrl],
  hold: ["Held", tableUrl],
  stacks_in_doubt: ["Stacks to check", tableUrl],
  call: ["Calling", tableUrl],
  approval: ["Payouts to approve", tableUrl],
  adjustments: ["Open adjustments", tableUrl],
  offline: ["Devices offline", tableUrl],
  alerts: ["Tables with alerts", tableUrl],
  watched: ["Seats on watch", tableUrl],
  drops: ["Drops to count", chipsUrl],
  trays: ["Open trays", chipsUrl],
};

function listed(outstanding) {
  const names = (tables, url) => [tables.slice(0, MOST_NAMED).map((table) => el("a", { href: url(table) }, table)), tables.length > MOST_NAMED && `and ${tables.length - MOST_NAMED} more`];
  const items = Object.entries(ITEMS).map(([key, [label, url]]) => outstanding[key]?.length > 0 && [label, el("span", { class: "row" }, names(outstanding[key], url))]);
  const alerts = outstanding.open_alerts > 0 && ["In the queue", el("a", { href: "/alerts" }, plural(outstanding.open_alerts, "open alert"))];
  const cases = outstanding.cases?.length > 0 && ["Open cases", el("span", { class: "row" }, outstanding.cases.map((number) => el("a", { href: caseUrl(number) }, `Case ${number}`)))];
  return [alerts, cases, ...items].some(Boolean) ? facts([alerts, cases, ...items]) : el("p", { class: "calm" }, "Nothing outstanding.");
}

const entry = ({ by, to, erasable, time_ms, outstanding }) =>
  el("div", { class: "entry" }, el("b", {}, `${by} to ${to}`), el("small", {}, dateTime(time_ms)), html`<p><${ErasableNote} note=${erasable} changed=${refresh} /></p>`, listed(outstanding));

const refresh = keepFresh(async () => {
  const { outstanding, handovers } = await get("/api/pit/handovers");
  fill("outstanding", el("h2", {}, "Outstanding now"), listed(outstanding));
  fill("handovers", el("h2", {}, "Latest handovers"), handovers.length ? handovers.map(entry) : el("p", { class: "calm" }, "None yet."));
});

async function handOver() {
  await openDialog({
    title: "Hand over the shift",
    confirm: "Hand over",
    body: () => [html`<${NoteField} label="Note" most=${500} placeholder="What the next shift should know" autofocus />`, el("p", { class: "muted" }, "What is outstanding goes on record with the note."), secondPerson("Incoming supervisor")],
    submit: ({ note, user, password }, id) => postOnce("/api/pit/handovers", { id, note, incoming: { user: user.trim(), password } }),
  });
  refresh();
}

fill("actions", isSupervisor && button("Hand over the shift", handOver, { class: "primary" }));

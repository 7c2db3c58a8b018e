// Everything that is not the next step: the game's rarer commands, then the table's own.

import { choose, openDialog } from "../lib/dialog.js";
import { button, el } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { askRoundToCorrect } from "./last-round.js";

const STATUSES = { open: "Open", idle: "Idle", practice: "Practice", closed: "Closed" };
const WAY_OUT = document.documentElement.dataset.role === "dealer" ? ["/tables", "Other tables"] : ["/floor", "Back to the floor"];

async function setStatus(table) {
  const others = Object.entries(STATUSES).filter(([status]) => status !== table.view.status);
  const status = await choose(
    "Table status",
    others.map(([value, label]) => ({ value, label })),
    `It is ${table.view.status} now.`,
  );
  if (status) await table.send("set_status", { status }, `Set the table to ${status}`);
}

async function newPlayer(table) {
  const seats = table.view.seats.map(({ seat }) => ({ label: `Seat ${seat}`, value: seat }));
  const seat = await choose("Where has a new player sat down?", seats);
  if (seat) await table.send("new_player", { seat });
}

export function openMenu(table, drawn) {
  const items = [
    ...(drawn.more ?? []),
    table.view.seats.length > 0 && { type: "new_player", label: "New player", run: () => newPlayer(table) },
    drawn.correct &&
      table.view.last_round && {
        type: "correct",
        label: "Correct a finished round",
        run: () => askRoundToCorrect(table, drawn),
      },
    { type: "set_status", label: "Table status", run: () => setStatus(table) },
  ].filter((item) => item && table.offers(item.type));

  function body({ close }) {
    const entry = ({ type, label, run }) =>
      button([!table.may(type) && icon("shield"), label], () => {
        close(null);
        run();
      });
    const [mine, supervised] = [true, false].map((may) =>
      items.filter(({ type }) => table.may(type) === may).map(entry),
    );
    return [
      el("div", { class: "choices" }, mine, el("a", { class: "button", href: WAY_OUT[0] }, WAY_OUT[1])),
      supervised.length > 0 && [
        el("p", { class: "muted" }, "With a supervisor"),
        el("div", { class: "choices" }, supervised),
      ],
    ];
  }
  return openDialog({ title: `Table ${table.id}`, cancel: "Close", kind: "menu", body });
}

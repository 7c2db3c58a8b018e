// The dealer's tablet, for any game. It keeps the newest view, and draws a header, the game's felt and a dock that
// always holds the next thing to do. It holds no rules: buttons follow `allowed` and `allowed_supervised`.
//
// A game supplies /static/<game>/table.css, and table.js with `draw(view, table)`, which gives:
//   felt     the nodes of the playing area; it is a size container, so `cqw` and `cqh` work in it
//   prompt   {title, detail}: what to do now. While the table is held, the hold's message takes the title's place
//   actions  the dock's buttons, the main one last
//   more     optional [{label, type, run}] for the menu; one shows while its command `type` is on offer
//   screen   optional text that changes whenever the buttons change meaning within a phase (see lib/guard.js)
//   pull     optional label for the demo's button, while the table is waiting for cards
//   correct  optional `(record, send)`: asks for a finished round's correction, and gives its fields to `send`
//   net      optional `(amount)`: a seat's result as text, where it is not money
//   result   optional `(round)`: a finished round in a few words, in place of the house's win
// `table` is a Table from table.js.

import { get } from "../lib/api.js";
import { el, render } from "../lib/dom.js";
import { guardArea } from "../lib/guard.js";
import { watchTable } from "../lib/live.js";
import { showConnection } from "./connection.js";
import { dock } from "./dock.js";
import { header } from "./header.js";
import { Table } from "./table.js";

const root = document.querySelector("#tablet");
const game = await import(`../${root.dataset.game}/table.js`);
const table = new Table(root.dataset.table, redraw);

function redraw() {
  const { view } = table;
  if (!view) return;
  const drawn = game.draw(view, table);
  render(
    root,
    header(table, drawn),
    el("main", { class: "felt" }, drawn.felt),
    dock(table, drawn),
    el("p", { class: "refusal", role: "alert", hidden: !table.refusal }, table.refusal),
  );
  Object.assign(root.dataset, { phase: view.phase, round: view.round, status: view.status });
  const pull = table.handDealt && drawn.pull;
  guardArea(root, [view.round, view.phase, view.hold?.code, view.status, !view.approval, pull, drawn.screen].join());
}

// After a lost connection the table stays covered until a fresh view has come.
watchTable(
  table.id,
  (view) => {
    table.accept(view);
    showConnection(true);
  },
  (online) => (online ? table.trustNextView() : showConnection(false)),
);

if ("demo" in root.dataset) {
  table.handDealt = (await get("/api/demo")).hand_dealt.includes(table.id);
  redraw();
}

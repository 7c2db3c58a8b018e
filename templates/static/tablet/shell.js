// The dealer's tablet, for any game. It keeps the newest view, and draws a header, the game's felt and a dock that
// always holds the next thing to do. It holds no rules: buttons follow `allowed` and `allowed_supervised`.
//
// Each kind of game supplies /static/<kind>/table.css, and table.js with `draw(table)`, which gives a Drawn.

import { get } from "../lib/api.js";
import { openDialog } from "../lib/dialog.js";
import { html, render } from "../lib/dom.js";
import { guardArea } from "../lib/guard.js";
import { watchTable } from "../lib/live.js";
import { showConnection } from "./connection.js";
import { Dock } from "./dock.js";
import { Header } from "./header.js";
import { Table } from "./table.js";

/** @import { Drawn, View } from "./types.js" */

const root = /** @type {HTMLElement} */ (document.querySelector("#tablet"));
/** @type {{draw: (table: Table) => Drawn}} */
const game = await import(`../${root.dataset.game}/table.js`);
const table = new Table(String(root.dataset.table), redraw);

function redraw() {
  const { view, note } = table;
  if (!view) return;
  // The table can change to another kind of game, whose scripts this page lacks.
  if (view.game !== (root.dataset.playing ??= view.game)) return location.reload();
  // After a recovery, an open dialog may show a pay or hold a command from the time that was lost.
  if (String(view.epoch) !== (root.dataset.epoch ??= String(view.epoch))) return location.reload();
  const drawn = game.draw(table);
  render(
    root,
    html`<${Header} table=${table} drawn=${drawn} />
      <main class="felt">${!view.out_of_service && drawn.felt}</main>
      <${Dock} table=${table} drawn=${drawn} />
      <p class=${["note", note?.tone === "bad" && "refusal"]} role="alert" hidden=${!note}>${note?.text}</p>`,
  );
  Object.assign(root.dataset, { phase: view.phase, round: view.round, status: view.status });
  guardArea(root, [view.round, drawn.scene ?? view.phase, view.hold?.code, view.status].join());
}

// After a lost connection the table stays covered until a fresh view has come.
watchTable(
  table.id,
  (/** @type {View} */ view) => {
    table.accept(view);
    showConnection(true);
  },
  (/** @type {boolean} */ online) => (online ? table.trustNextView() : showConnection(false)),
);

if (root.dataset.heldBy) {
  openDialog({
    title: "Your login is not confirmed yet",
    cancel: "Close",
    body: () => html`<p>${root.dataset.heldBy} made or changed it. Ask another supervisor to confirm it on the People page.</p>
      <p class="muted">You can deal meanwhile, but after a few rounds each one will wait for a supervisor’s approval.</p>`,
  });
}

if ("demo" in root.dataset) {
  table.handDealt = (await get("/api/demo")).hand_dealt.includes(table.id);
  redraw();
}

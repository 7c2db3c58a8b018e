// The top of the tablet: where we are, how the devices are, and what is at hand in every phase.

import { showOpen } from "../adjustments/open.js";
import { moveOf, sumOf } from "../adjustments/words.js";
import { logOut, post } from "../lib/api.js";
import { deviceName } from "../lib/devices.js";
import { openDialog } from "../lib/dialog.js";
import { html } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { clock } from "../lib/time.js";
import { marksOf, resultOf, showLastRound } from "./last-round.js";
import { openMenu } from "./menu.js";
import { credentialFields } from "./supervisor.js";

/** @import { Children } from "../lib/dom.js" */
/** @import { Table } from "./table.js" */
/** @import { Device, Drawn } from "./types.js" */

const { user, role = "" } = document.documentElement.dataset;

/** @param {{small: Children, children: Children}} props */
const TwoLines = ({ small, children }) =>
  html`<span class="lines"><small class="clip">${small}</small><span class="clip">${children}</span></span>`;

/** @param {{table: Table, drawn: Drawn}} props */
export function Header({ table, drawn }) {
  const { view } = table;
  const marks = view.last_round && marksOf(view.last_round);
  return html`<header class="bar">
    <h1 style=${{ "--letters": view.table.length }}>${view.table}</h1>
    <${TwoLines} small=${view.title}>
      Round ${view.round}${view.status === "practice" && html`<b class="badge warn">Practice</b>`}
    <//>
    <${Devices} devices=${view.devices} />
    <${StillToDo} table=${table} />
    ${view.last_round &&
    html`<button type="button" id="last-round" onClick=${() => showLastRound(table, drawn)}>
      <${TwoLines} small=${marks ? html`Last round, <b class="waits">${marks}</b>` : "Last round"}>${resultOf(view.last_round, drawn)}<//>
    </button>`}
    <${Call} table=${table} />
    <button type="button" id="dealer" onClick=${() => changeDealer(table)}>
      ${icon("person")}<${TwoLines} small=${role[0].toUpperCase() + role.slice(1)}>${user}<//>
    </button>
    <button type="button" id="menu" aria-label="More" onClick=${() => openMenu(table, drawn)}>${icon("menu")}</button>
  </header>`;
}

/** @param {{table: Table}} props */
function StillToDo({ table }) {
  const doubts = table.view.adjustments.filter((each) => each.in_doubt.length > 0).map(({ round }) => [`Round ${round}`, "Ask a supervisor"]);
  const known = table.view.adjustments.flatMap((each) =>
    each.status === "pending" ? [["Awaits approval", sumOf(each)]] : each.to_move.map(({ seat, move }) => [`${each.left.includes(seat) ? "Player left" : `Seat ${each.stacks[seat] ?? seat}`}, round ${each.round}`, moveOf(each, move)]),
  );
  const things = [...doubts, ...known];
  if (things.length === 0) return null;
  const [small, text] = things.length > 1 ? ["Chips", `${things.length} things to do`] : things[0];
  return html`<button type="button" id="to-do" onClick=${() => table.attempt(() => showOpen(table.id))}><${TwoLines} small=${small}>${text}<//></button>`;
}

/** @param {Device} device */
const stateOf = ({ status, problem }) => (status !== "online" ? ["bad", status] : problem ? ["warn", "warning"] : ["good", ""]);

/** @param {{devices: Device[]}} props */
function Devices({ devices }) {
  if (devices.length === 0) return html`<span class="devices" />`;
  const lines = devices.map(
    (device) => html`<p class=${["notice", stateOf(device)[0]]}>${deviceName(device)} (${device.driver}) is ${device.status}. ${device.problem}</p>`,
  );
  return html`<button type="button" class="devices quiet" onClick=${() => openDialog({ title: "Devices", cancel: "Close", body: () => lines })}>
    ${devices.map((device) => html`<span class=${["device", stateOf(device)[0]]}>${deviceName(device)} ${stateOf(device)[1]}</span>`)}
  </button>`;
}

/** @param {{table: Table}} props */
function Call({ table }) {
  const { call } = table.view;
  if (!call) return table.button("call_supervisor", [icon("bell"), "Call supervisor"], {}, { id: "call" });
  const answer = () => table.send("answer_call", {}, "Answer the dealer’s call");
  return html`<button type="button" id="call" class="calling" disabled=${!table.offers("answer_call")} onClick=${answer}>
    ${icon("bell")}<${TwoLines} small="Called at ${clock(call.at_ms)}">Answer the call<//>
  </button>`;
}

/** @param {Table} table */
function changeDealer(table) {
  /** @param {Record<string, string>} typed */
  async function takeOver({ user: name, password }) {
    await post("/api/login", { user: name.trim(), password, role: "dealer" });
    // The login has changed even if the table refuses its new dealer, so the page must follow it.
    await table.send("take_table", { round: undefined });
    location.reload();
  }
  return openDialog({
    title: "Change of dealer",
    kind: "typing",
    confirm: "Take the table",
    submit: takeOver,
    body: () => html`
      <p class="muted">The round stays as it is. The tablet stays logged in, so it takes only a dealer’s login.</p>
      ${credentialFields("New dealer")}
      <button type="button" class="clip" onClick=${() => table.attempt(logOut)}>Log out ${user}</button>`,
  });
}

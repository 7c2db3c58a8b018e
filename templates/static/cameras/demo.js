// The demo's filmed table: its picture, what the camera makes of it, and a late wager to try.

import { get, post, tablePath } from "../lib/api.js";
import { html, render } from "../lib/dom.js";
import { Form } from "../lib/form.js";
import { LateWagers } from "./late-wagers.js";

/** @import { HouseView, Seat } from "../house/types.js" */

const EVERY_MS = 500;

const root = /** @type {HTMLElement} */ (document.getElementById("camera"));
const { table = "", seat } = root.dataset;

/** @param {{view: HouseView, seat: Seat}} props */
function Seen({ view, seat }) {
  const decision = view.layout.decisions.find(({ name }) => name === seat.seen_decision);
  return html`<tr><th>Seat ${seat.seat}</th><td>${decision?.label ?? "–"}</td><td>${seat.camera?.join(" ")}</td></tr>`;
}

async function draw() {
  /** @type {[HouseView, {picture: string, late_wager: boolean}, {alerts: {kind: string, round: number, seat: number, message: string}[]}]} */
  const [view, demo, { alerts }] = await Promise.all([get(tablePath(table)), get("/api/demo/camera"), get(`/api/alerts?table=${table}`)]);
  const alert = alerts.find(({ kind }) => kind === "late_wager");
  render(
    root,
    html`<div class="setup">
      ${demo.picture ? html`<img class="filmed" src="/demo/camera.jpg?${demo.picture}" alt="The table from above" />` : html`<p class="empty">The camera is starting…</p>`}
      <aside class="stack">
        <section class="panel stack">
          <h2>Round ${view.round}: ${view.phase}</h2>
          <p class="muted">The dealer taps Repeat, Reveal and Finish. The camera gives the decisions and the cards.</p>
          <table><tbody>${view.seats.map((each) => html`<${Seen} key=${each.seat} view=${view} seat=${each} />`)}</tbody></table>
        </section>
        <section class="panel stack">
          <h2>Try a late wager</h2>
          <${Form} submit=${!demo.late_wager && (() => post("/api/demo/late-wager"))} confirm="Add a chip at seat ${seat}">
            ${demo.late_wager && html`<p class="muted">Seat ${seat} will add a chip once it has seen its cards.</p>`}
          <//>
          ${alert && html`<p class="notice warn"><a href="/alerts?table=${table}">Alert</a>, round ${alert.round}: ${alert.message} Its pictures come at the reveal.</p>`}
          ${alert && html`<${LateWagers} table=${table} round=${alert.round} seat=${alert.seat} version=${demo.picture} />`}
        </section>
      </aside>
    </div>`,
  );
}

const keepDrawing = () => draw().finally(() => setTimeout(keepDrawing, EVERY_MS));
keepDrawing();

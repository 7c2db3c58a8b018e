// What stays in sight until somebody deals with it: adjustments to approve, and chips to move.

import { ApiError, command, get, newId, tablePath } from "../lib/api.js";
import { openDialog } from "../lib/dialog.js";
import { html, useEffect, useState } from "../lib/dom.js";
import { guardArea } from "../lib/guard.js";
import { dateTime, fromVenueTime } from "../lib/time.js";
import { reasonField } from "../tablet/reason.js";
import { askSupervisor } from "../tablet/supervisor.js";
import { Moment } from "./paper-fields.js";
import { previewAndConfirm, signature, signed } from "./signing.js";
import { Summary } from "./summary.js";
import { amountOf, moveOf, sumOf, titleOf } from "./words.js";

/** @import { Adjustment, Fields, Move, SeatMoney } from "./types.js" */
/** @typedef {{adjustments: Adjustment[], adjustments_open: number, allowed: string[], allowed_supervised: string[], players: Record<number, string>, seats: {seat: number, stack?: number}[]}} View */

const REFRESH_MS = 1500;

/** @param {Adjustment} pending */
const decline = (pending) =>
  openDialog({
    title: `Decline: ${titleOf(pending)}`,
    kind: "typing",
    confirm: "Decline",
    danger: true,
    body: () => [reasonField(["Entered wrongly", "Not borne out"]), signature()],
    submit: (typed, id) => command(pending.table, { id, type: "decline_adjustment", adjustment: pending.id, reason: typed.reason, ...signed(typed) }),
  });

/** @param {Adjustment} pending */
const review = (pending) =>
  openDialog({
    title: `${titleOf(pending)} at ${pending.table}`,
    kind: "signing wide",
    confirm: "Approve",
    body: () => html`<div class="adjusting"><${Summary} shown=${pending} />
        <p class="muted">${pending.by} asked for this on ${dateTime(pending.time_ms)}.</p>
      </div>
      ${signature(pending.not_by)}`,
    submit: (typed, id) => command(pending.table, { id, type: "approve_adjustment", adjustment: pending.id, ...signed(typed) }),
  });

/** Where a seat of a finished round stands, by the journal. @param {{money: SeatMoney[]}} record @param {number} seat */
export const moneyAt = (record, seat) => record.money.find((each) => each.seat === seat) ?? { seat, due: 0, paid: 0 };

/** Chips that will never move are put on record by a correction. @param {Adjustment} made @param {number} seat */
function writeOff({ table, round }, seat) {
  /** @param {Fields} typed */
  async function submit({ reason }) {
    const { due, paid } = moneyAt(await get(`${tablePath(table)}/rounds/${round}`), seat);
    return previewAndConfirm(table, { type: "correct", target_round: round, reason, seats: [{ seat, written_off: Math.abs(due - paid) }] });
  }
  return openDialog({ title: `Write off seat ${seat} of round ${round}`, kind: "typing", confirm: "Preview", body: () => reasonField(["The player has left", "The player refuses"]), submit });
}

/** @typedef {{each: Adjustment, view: View, act: (action: () => Promise<unknown>) => void}} RowProps */

/** @param {RowProps & Move} props */
function MoveRow({ each, view, act, seat, move }) {
  const seatNow = each.stacks[seat];
  const stack = view.seats.find((other) => other.seat === seatNow)?.stack;
  const obstacle = stack === undefined ? "" : whyNotInStack(view, stack + move);
  const where = each.left.includes(seat) ? "This player has left the table." : seatNow && seatNow !== seat ? `This player is now at seat ${seatNow}.` : "";
  const nameNow = seatNow && view.players[seatNow];
  const renamed = nameNow && nameNow !== each.players[seat] ? `That stack is now under the name ${nameNow}.` : "";
  const remark = [where, renamed, obstacle].filter(Boolean).join(" ");
  const offTheTable = seatNow || each.left.includes(seat) ? "Done off the table" : "";
  /** @param {boolean} inStack */
  const tick = (inStack) => () => act(() => command(each.table, { type: "chips_moved", adjustment: each.id, seat, stack: inStack }));
  return html`<li data-move=${seat}>
    <span>
      <b class=${["move", move > 0 ? "pay" : "recover"]}>${moveOf(each, move)}</b> ${where ? "for" : "at"} seat ${seat}<small class="clip">${each.players[seat]}</small>
      ${remark && html`<small>${remark}</small>`}
    </span>
    ${view.allowed.includes("chips_moved") &&
    html`<button type="button" class="quiet" onClick=${() => act(() => writeOff(each, seat))}>Write off</button>
      <button type="button" class=${offTheTable ? "" : "primary"} onClick=${tick(false)}>${offTheTable || (move > 0 ? "Paid" : "Recovered")}</button>
      ${stack !== undefined && !obstacle && html`<button type="button" class="primary" onClick=${tick(true)}>Done: stack is ${amountOf(each, stack + move)}</button>`}`}
  </li>`;
}

/** Says why a stack cannot now become this, if it cannot. @param {View} view @param {number} stack */
function whyNotInStack(view, stack) {
  if (!view.allowed.includes("chips_moved")) return "";
  if (![...view.allowed, ...view.allowed_supervised].includes("set_stack")) return "A stack can be changed only between hands.";
  return stack < 0 ? "The stack is too small to take this from." : "";
}

/** @param {RowProps} props */
const PendingRow = ({ each, view, act }) => html`<li>
  <span>${each.lapsed ? "That round is over, so this can only be declined." : `${sumOf(each)} waits for a second supervisor. Move no chips yet.`}</span>
  ${[...view.allowed, ...view.allowed_supervised].includes("decline_adjustment") &&
  html`<button type="button" onClick=${() => act(() => decline(each))}>Decline</button>
    ${!each.lapsed && html`<button type="button" class="primary" onClick=${() => act(() => review(each))}>Review</button>`}`}
</li>`;

/** Chips that may have moved in the time that a restore lost. Only a supervisor says whether they did. @param {RowProps} props */
function DoubtRows({ each, view, act }) {
  const mayAnswer = [...view.allowed, ...view.allowed_supervised].includes("check_chips");
  /** @param {string} label @param {Fields} fields */
  function answer(label, fields) {
    const body = { id: newId(), adjustment: each.id, ...fields };
    const give = (credentials = {}) => command(each.table, { ...body, ...credentials });
    return view.allowed.includes("check_chips") ? give() : askSupervisor(label, give);
  }
  /** @param {string} title @param {number} seat */
  const askWhen = (title, seat) =>
    openDialog({
      title,
      confirm: "Confirm",
      body: () => html`<${Moment} label="When? This decides which tray it counts in" name="moved" />`,
      submit: ({ moved }, id) => answer(title, { id, type: "chips_moved", seat, moved_ms: fromVenueTime(moved) }),
    });
  const rows = each.in_doubt.map(({ seat, move }) => {
    const done = move > 0 ? "paid" : "recovered";
    const amount = amountOf(each, Math.abs(move));
    return html`<li key=${seat} data-doubt=${seat}>
      <span>Was <b>${amount}</b> already ${done} at seat ${seat}?<small class="clip">${each.players[seat]}</small></span>
      ${mayAnswer && html`<button type="button" onClick=${() => act(() => askWhen(`${amount} was already ${done} at seat ${seat}`, seat))}>Already ${done}</button>`}
    </li>`;
  });
  const notYet = () => act(() => answer("These chips have not been moved.", { type: "check_chips" }));
  return html`${rows}${mayAnswer && html`<li><span></span><button type="button" onClick=${notYet}>${rows.length > 1 ? "None of these has moved" : "Not moved yet"}</button></li>`}`;
}

/** @param {RowProps} props */
function Entry(props) {
  const { each } = props;
  return html`<section class="open-adjustment">
    <h3>${titleOf(each)}<small class="clip">${each.reason} · ${each.by} · ${dateTime(each.time_ms)}</small></h3>
    ${each.before_restore && html`<p class="notice warn">${each.status === "pending" ? "Records were lost since. This may have been approved or declined then, so ask before you answer." : "Records were lost after this round. Move no chips until a supervisor has answered."}</p>`}
    ${each.in_doubt.length > 0 && html`<ul><${DoubtRows} ...${props} /></ul>`}
    <ul>${each.status === "pending" ? html`<${PendingRow} ...${props} />` : each.to_move.map((move) => html`<${MoveRow} key=${move.seat} ...${props} ...${move} />`)}</ul>
  </section>`;
}

/**
 * A table's open adjustments, or one round's. It keeps itself fresh, since somebody else may be paying too.
 * @param {{table: string, first: View, round?: number, onChange: (open: Adjustment[]) => void}} props
 */
export function OpenList({ table, first, round, onChange }) {
  const [view, setView] = useState(first);
  const [problem, setProblem] = useState("");
  const [stale, setStale] = useState(false);
  const refresh = () => get(tablePath(table)).then((fresh) => (setView(fresh), setStale(false)), () => setStale(true));
  useEffect(() => {
    const timer = setInterval(refresh, REFRESH_MS);
    return () => clearInterval(timer);
  }, [table]);

  /** @param {() => Promise<unknown>} action */
  async function act(action) {
    setProblem("");
    try {
      await action();
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      setProblem(error.message);
    }
    await refresh();
  }

  const open = view.adjustments.filter((each) => round === undefined || each.round === round).reverse();
  const more = round === undefined && view.adjustments_open - open.length;
  const meaning = JSON.stringify([open.map(({ id, status, to_move, in_doubt, stacks }) => [id, status, to_move, in_doubt, stacks]), view.allowed.includes("set_stack") || view.allowed_supervised.includes("set_stack")]);
  useEffect(() => void (problem || onChange(open)), [meaning, problem]);
  return html`<div class="adjusting" ref=${(/** @type {Element | null} */ list) => void (list && guardArea(list, meaning))}>
    ${stale && html`<p class="notice bad">The service does not answer, so this list may be out of date. Move no chips by it.</p>`}
    ${problem && html`<p class="notice bad" role="alert">${problem}</p>`}
    ${open.map((each) => html`<${Entry} key=${each.id} each=${each} view=${view} act=${act} />`)}
    ${more ? html`<p class="muted">${more} older ones follow as these are dealt with.</p>` : null}
  </div>`;
}

/** With `id`, it opens only if that adjustment has left something to do. @param {string} table @param {string} [id] */
export async function showOpen(table, id) {
  /** @type {View} */
  const view = await get(tablePath(table));
  if (id && !view.adjustments.some((each) => each.id === id)) return;
  await openDialog({
    title: `Still to do at ${table}`,
    kind: "signing wide",
    cancel: "Close",
    body: ({ close }) => html`<${OpenList} table=${table} first=${view} onChange=${(/** @type {Adjustment[]} */ open) => open.length === 0 && close(true)} />`,
  });
}

/**
 * For an adjustment that is on record by now, so a failure to open the list must not look like a refusal.
 * @param {string} table @param {string} id
 */
export const showWhatIsLeft = (table, id) => showOpen(table, id).catch((error) => (error instanceof ApiError ? null : Promise.reject(error)));

/**
 * A form whose `fields(values)` are previewed and confirmed. What it leaves to do is shown next.
 * Gives true, or null if it is cancelled.
 * @param {string} table
 * @param {Omit<Parameters<typeof openDialog>[0], "submit"> & {fields: (values: Fields) => Fields | Promise<Fields>, path?: string}} form
 */
export async function adjust(table, { fields, path, ...form }) {
  const id = await openDialog({ confirm: "Preview", kind: "typing", ...form, submit: async (values) => previewAndConfirm(table, await fields(values), path) });
  if (id) await showWhatIsLeft(table, id);
  return id && true;
}

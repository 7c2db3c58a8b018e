// The form that corrects a finished round. Only what is changed is sent, and the service works out what was due.

import { get, tablePath } from "../lib/api.js";
import { openDialog } from "../lib/dialog.js";
import { button, el } from "../lib/dom.js";
import { money, signedMoney } from "../lib/money.js";
import { reasonField } from "../tablet/reason.js";
import { Sheet } from "./sheet.js";

const ACCOUNT = { paid: "Net as paid", written_off: "Write off" };

const onRecord = ({ seat, ante, first3, paid_net }) =>
  seat ? { ante: money(ante), first3: money(first3), paid: signedMoney(paid_net) } : {};

function remedy({ repaid, recovered, written_off }) {
  const steps = [
    repaid && `Pay ${money(repaid)}`,
    recovered && `Recover ${money(recovered)}`,
    written_off && `Write off ${money(written_off)}`,
  ];
  return steps.filter(Boolean).join(", ") || "Nothing to move";
}

function showAccounts({ round, corrections }) {
  const row = (tag, seat, ...amounts) =>
    el(
      "tr",
      {},
      el("th", {}, seat),
      amounts.map((text) => el(tag, { class: "number" }, text)),
    );
  const account = (line) =>
    row("td", line.seat, signedMoney(line.due), signedMoney(line.paid), el("b", {}, remedy(line)));
  const { seats } = corrections.at(-1);
  return openDialog({
    title: `Round ${round} is corrected`,
    cancel: "Close",
    body: () =>
      seats.length === 0
        ? el("p", {}, "No seat’s pay has changed.")
        : el(
            "table",
            {},
            el("thead", {}, row("th", "Seat", "Due", "Paid", "Now")),
            el("tbody", {}, seats.map(account)),
          ),
  });
}

/**
 * `record` is a finished round as the service gives it. Calls `send(fields)` with the correction's fields, less
 * `target_round`, until it succeeds, and then shows which chips must move. Gives null if it is cancelled.
 */
export async function correctRound(record, send) {
  const sheet = new Sheet(record, ACCOUNT);
  let voided = false;
  function body({ redraw }) {
    const toggle = () => {
      voided = !voided;
      redraw();
    };
    const voidButton = record.status !== "void" && button("Void the round", toggle, { "aria-pressed": voided });
    return [
      sheet.table(redraw, onRecord),
      el("div", { class: "fields" }, sheet.dealerButton(redraw), reasonField(), voidButton),
    ];
  }
  const sent = await openDialog({
    title: `Correct round ${record.round}`,
    kind: "sheet",
    confirm: "Correct the round",
    body,
    submit: (values) => send({ ...sheet.fields(values), void: voided }),
  });
  if (sent) await showAccounts(await get(`${tablePath(record.table)}/rounds/${record.round}`));
  return sent;
}

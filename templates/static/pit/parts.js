// Small pieces that the pit's pages share.

import { ApiError } from "../lib/api.js";
import { openDialog } from "../lib/dialog.js";
import { el, isValidElement, render } from "../lib/dom.js";
import { signedMoney } from "../lib/money.js";
import { credentialFields } from "../tablet/supervisor.js";

export const me = document.documentElement.dataset.user;
export const isSupervisor = document.documentElement.dataset.role === "supervisor";
export const isWatcher = isSupervisor || document.documentElement.dataset.role === "surveillance";

export const fill = (id, ...children) => render(document.getElementById(id), ...children);

export const capital = (text) => text[0].toUpperCase() + text.slice(1).replaceAll("_", " ");
export const count = (number) => number.toLocaleString("en-GB");
export const plural = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;

/** Expectations are not exact amounts, so they are shown to the nearest major unit. */
export const rounded = (amount) => Math.round(amount / 100) * 100;

export const tableUrl = (table) => `/floor/${encodeURIComponent(table)}`;
export const chipsUrl = (table, session = 0) => `/chips/${encodeURIComponent(table)}${session ? `?session=${session}` : ""}`;
export const playerUrl = (player) => `/players?${new URLSearchParams({ player })}`;
export const roundUrl = (table, round) => `/rounds/${encodeURIComponent(table)}/${round}`;

export const SEVERITY_TONES = { urgent: "bad", high: "warn", routine: "info" };

export const badge = (tone, text, attributes) => el("span", { class: ["badge", tone], ...attributes }, text);
export const modeBadge = (mode) => mode && mode !== "live" && badge(mode === "practice" ? "info" : "", capital(mode));

export const signed = (amount, options, tag = "span") =>
  el(tag, { class: amount < 0 ? "loss" : amount > 0 && "gain" }, signedMoney(amount, options));

export const stat = (label, figure, note) =>
  el("div", { class: "stat" }, el("span", {}, label), isValidElement(figure) ? figure : el("strong", {}, figure), el("small", {}, note));

export const facts = (pairs) =>
  el("dl", { class: "facts" }, pairs.filter(Boolean).map(([term, value]) => [el("dt", {}, term), el("dd", {}, value)]));

/** `columns` are `[heading, cell(row), class]`. */
export function grid(columns, rows, rowAttributes = () => ({})) {
  const line = (row) => el("tr", rowAttributes(row), columns.map(([, cell, kind]) => el("td", { class: kind }, cell(row))));
  const head = el("tr", {}, columns.map(([heading, , kind]) => el("th", { class: kind }, heading)));
  return el("table", {}, el("thead", {}, head), el("tbody", {}, rows.map(line)));
}

/** Their fields come last in a form, so they do not take the focus. */
export const secondPerson = (who) => credentialFields(who, false);

/** Runs an action that has no form of its own, and shows a refusal. */
export async function attempt(title, action) {
  try {
    return await action();
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    return openDialog({ title, cancel: "Close", body: () => el("p", { class: "problem" }, error.message) });
  }
}

/** Gives a function that runs `load`, never twice at once, and once more if it was called meanwhile. A failed load is
 * tried again when the function is next called as `refresh(key)`, as is one whose `key` has changed. */
export function refresher(load) {
  let [wanted, loaded, busy] = [null, null, false];
  return async function refresh(key = {}) {
    wanted = key;
    if (busy) return;
    busy = true;
    try {
      while (loaded !== wanted) {
        const loading = wanted;
        await load();
        loaded = loading;
      }
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
    } finally {
      busy = false;
    }
  };
}

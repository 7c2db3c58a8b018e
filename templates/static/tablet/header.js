// The top of the tablet: where we are, how the devices are, and what is at hand in every phase.

import { logOut, post } from "../lib/api.js";
import { deviceName } from "../lib/devices.js";
import { openDialog } from "../lib/dialog.js";
import { button, el } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { clock } from "../lib/time.js";
import { resultOf, showLastRound } from "./last-round.js";
import { openMenu } from "./menu.js";
import { credentialFields } from "./supervisor.js";

const { user, role } = document.documentElement.dataset;

const capital = (text) => text[0].toUpperCase() + text.slice(1).replaceAll("_", " ");
const isWell = (device) => device.status === "online" && !device.problem;
const twoLines = (small, large) =>
  el("span", { class: "lines" }, el("small", { class: "clip" }, small), el("span", { class: "clip" }, large));

export function header(table, drawn) {
  const { view } = table;
  const last = view.last_round;
  return el(
    "header",
    { class: "bar" },
    el("h1", { style: { "--letters": view.table.length } }, view.table),
    twoLines(view.title, [
      `Round ${view.round}`,
      view.status === "practice" && el("b", { class: "badge warn" }, "Practice"),
    ]),
    devices(view.devices),
    last && button(twoLines("Last round", resultOf(last, drawn)), () => showLastRound(table, drawn), { id: "last-round" }),
    callButton(table),
    button([icon("person"), twoLines(capital(role), user)], () => changeDealer(table), { id: "dealer" }),
    button(icon("menu"), () => openMenu(table, drawn), { id: "menu", "aria-label": "More" }),
  );
}

function devices(all) {
  const state = (device) => (device.status === "online" ? "" : ` ${device.status}`);
  const light = (device) =>
    el("span", { class: ["device", isWell(device) ? "good" : "bad"] }, deviceName(device) + state(device));
  const line = (device) =>
    el(
      "p",
      { class: ["notice", isWell(device) ? "good" : "bad"] },
      `${deviceName(device)} (${device.driver}) is ${device.status}. `,
      device.problem,
    );
  if (all.length === 0) return el("span", { class: "devices" });
  const details = () => openDialog({ title: "Devices", cancel: "Close", body: () => all.map(line) });
  return button(all.map(light), details, { class: "devices quiet" });
}

function callButton(table) {
  const { call } = table.view;
  if (!call) return table.button("call_supervisor", [icon("bell"), "Call supervisor"], {}, { id: "call" });
  const answer = () => table.send("answer_call", {}, "Answer the dealer’s call");
  const label = [icon("bell"), twoLines(`Called at ${clock(call.at_ms)}`, "Answer the call")];
  return button(label, answer, { id: "call", class: "calling", disabled: !table.offers("answer_call") });
}

function changeDealer(table) {
  async function takeOver({ user: name, password }) {
    await post("/api/login", { user: name.trim(), password });
    // The login has changed even if the table refuses its new dealer, so the page must follow it.
    await table.send("take_table", { round: undefined });
    location.reload();
  }
  return openDialog({
    title: "Change of dealer",
    kind: "typing",
    confirm: "Take the table",
    submit: takeOver,
    body: () => [
      el("p", { class: "muted" }, "The round stays as it is."),
      credentialFields("New dealer"),
      button(`Log out ${user}`, () => table.attempt(logOut), { class: "clip" }),
    ],
  });
}

// Marking a table's zones on the camera's picture, and checking them with a spread deck.

import { post } from "../lib/api.js";
import { RANKS, SUITS, card } from "../lib/cards.js";
import { button, el, render, svg } from "../lib/dom.js";

const LOOK_EVERY_MS = 1000;
const SMALLEST_SIDE = 0.02;

const byId = (id) => document.getElementById(id);
const { table, seats, zones: given } = byId("camera").dataset;
const path = `/api/pit/cameras/${encodeURIComponent(table)}`;
const places = [...Array.from({ length: seats }, (_, index) => `${index + 1}`), "dealer"];
const nameOf = (place) => (place === "dealer" ? "Dealer" : `Seat ${place}`);

const zones = JSON.parse(given);
let saved = JSON.stringify(zones);
let chosen = places.find((place) => !zones[place]) ?? places[0];
let hands = {};
let problem = "Waiting for the picture…";
let refusal = "";

const at = ([x, y]) => ({ "--x": `${x * 100}%`, "--y": `${y * 100}%` });

const outlines = () => [
  svg(
    "svg",
    { viewBox: "0 0 1 1", preserveAspectRatio: "none" },
    Object.entries(zones).map(([place, corners]) => svg("polygon", { class: place === chosen && "chosen", points: corners.join(" ") })),
  ),
  Object.entries(zones).map(([place, corners]) => el("span", { class: "zone-name", style: at(corners[0]) }, nameOf(place))),
  zones[chosen]?.map((corner, index) => el("span", { class: "corner", "data-corner": index, style: at(corner) })),
];

const placeButton = (place) =>
  button(
    [nameOf(place), el("span", { class: "muted" }, zones[place] ? `${hands[place]?.length ?? 0} read` : "not marked")],
    () => show((chosen = place)),
    { "aria-pressed": place === chosen },
  );

function deck() {
  const read = new Set(Object.values(hands).flat());
  const astray = hands.none?.length;
  return [
    el("p", {}, el("b", {}, `${read.size} of 52 cards read`), astray && `, ${astray} outside the saved zones`),
    el("div", { class: "deck" }, SUITS.map((suit) => RANKS.map((rank) => el("span", { class: !read.has(rank + suit) && "unread" }, card(rank + suit))))),
  ];
}

function show() {
  const changed = JSON.stringify(zones) !== saved;
  render(byId("notice"), [refusal, problem].map((said) => said && el("p", { class: "notice warn" }, said)));
  render(byId("outlines"), outlines());
  render(byId("places"), places.map(placeButton));
  render(
    byId("saving"),
    button(changed ? "Save zones" : "Saved", save, { class: "primary", disabled: !changed }),
    button(`Clear ${nameOf(chosen).toLowerCase()}`, () => show(delete zones[chosen]), { disabled: !zones[chosen] }),
  );
  render(byId("deck"), deck());
}

async function save() {
  const saving = JSON.stringify(zones);
  try {
    await post(`${path}/zones`, { zones });
    [saved, refusal] = [saving, ""];
  } catch (error) {
    refusal = `Not saved. ${error.message}`;
  }
  show();
}

function pointAt({ clientX, clientY }) {
  const { left, top, width, height } = byId("picture").getBoundingClientRect();
  return [(clientX - left) / width, (clientY - top) / height].map((share) => +Math.min(Math.max(share, 0), 1).toFixed(4));
}

byId("viewfinder").onpointerdown = (press) => {
  const { currentTarget: viewfinder, target } = press;
  const [x, y] = pointAt(press);
  const { corner } = target.dataset;
  const wasMarked = chosen in zones;
  viewfinder.setPointerCapture(press.pointerId);
  viewfinder.onpointermove = (move) => {
    const [toX, toY] = pointAt(move);
    if (corner) zones[chosen][corner] = [toX, toY];
    else if (Math.min(Math.abs(toX - x), Math.abs(toY - y)) > SMALLEST_SIDE) zones[chosen] = [[x, y], [toX, y], [toX, toY], [x, toY]];
    show();
  };
  viewfinder.onlostpointercapture = () => {
    viewfinder.onpointermove = null;
    if (!wasMarked) chosen = places.find((place) => !zones[place]) ?? chosen;
    show();
  };
};

/** Drawn on a canvas, since the content security policy allows no data: image. */
async function draw(picture) {
  const bitmap = await createImageBitmap(new Blob([Uint8Array.from(atob(picture), (byte) => byte.charCodeAt(0))]));
  const canvas = Object.assign(byId("picture"), { width: bitmap.width, height: bitmap.height });
  canvas.getContext("2d").drawImage(bitmap, 0, 0);
}

async function look() {
  try {
    const seen = await post(`${path}/look`);
    if (seen.picture) await draw(seen.picture);
    hands = seen.hands ?? {};
    problem = seen.problem || (seen.picture ? "" : "Waiting for the picture…");
  } catch (error) {
    problem = error.message;
  }
  show();
  setTimeout(look, LOOK_EVERY_MS);
}

show();
look();

// Who a player is: their name, cards and pseudonyms, and the forms that change those.

import { postOnce } from "../lib/api.js";
import { openDialog, Problem } from "../lib/dialog.js";
import { Field, html } from "../lib/dom.js";
import { facts, isWatcher } from "../pit/parts.js";
import { waitForLastTrack } from "./card-reader.js";
import { chosenPlayer, Finder, LONGEST_SWIPE, PLAYERS } from "./finder.js";
import { Action, Panel, PlayerLink } from "./parts.js";

/** @import { PlayerFile } from "./types.js" */

/** @param {PlayerFile} file */
const identify = ({ player, name }) =>
  openDialog({
    title: `Name and card of ${player}`,
    confirm: "Save",
    body: () => html`<${Field} label="Name" name="name" maxlength=${LONGEST_SWIPE} onKeyDown=${waitForLastTrack} defaultValue=${name} autofocus />
      <${Field} label="Add a card" name="card" maxlength=${LONGEST_SWIPE} onKeyDown=${waitForLastTrack} placeholder="Scan it, or type its number" />
      <p class="muted">You can swipe the card at once, into either box. The name and the card can be erased later.</p>`,
    submit: (values, id) => {
      if (!(values.name + values.card).trim()) throw new Problem("Give a name or a card.");
      return postOnce(`${PLAYERS}/identity`, { id, player, ...values });
    },
  });

/** @param {PlayerFile} file */
const join = ({ player, pseudonyms }) =>
  openDialog({
    title: `Who else is ${player}?`,
    confirm: "Join them",
    body: () => html`<${Finder} without=${pseudonyms} /><p class="muted">Their play is added up, and a watch on one covers both. They can be parted again.</p>`,
    submit: async (values, id) => postOnce(`${PLAYERS}/join`, { id, player, other: await chosenPlayer(values) }),
  });

/** @param {string} player */
const part = (player) =>
  openDialog({
    title: `${player} is someone else`,
    confirm: "Part them",
    body: () => html`<p>Its play, and any name, card or watch that was given under it, go with it.</p>`,
    submit: (_, id) => postOnce(`${PLAYERS}/part`, { id, player }),
  });

/** @param {PlayerFile} file */
const forget = ({ player }) =>
  openDialog({
    title: `Erase the name and cards of ${player}`,
    confirm: "Erase for good",
    danger: true,
    body: () => html`<p>The reasons for watching them go too. Their pseudonyms and play stay, and so do notes on cases, alerts, disputes and handovers, which are erased one by one.</p>`,
    submit: (_, id) => postOnce(`${PLAYERS}/forget`, { id, player }),
  });

/** @param {{file: PlayerFile, changed: () => void}} props */
export function Identity({ file, changed }) {
  const { name, cards, pseudonyms, watch, earlier_watches } = file;
  const hasReasons = [watch, ...earlier_watches].some((each) => each?.reason);
  /** @type {(label: string, run: () => Promise<unknown>) => unknown} */
  const action = (label, run) => isWatcher && html`<${Action} label=${label} kind="small" run=${() => run().then(changed)} />`;
  const pseudonym = (/** @type {string} */ each) =>
    html`<span class="row spread" key=${each}><${PlayerLink} player=${each} />${pseudonyms.length > 1 && action("Part", () => part(each))}</span>`;
  return html`<${Panel} title="Who" id="identity">
    ${facts([
      ["Name", name || "Not known"],
      ["Cards", cards.map((ending) => `…${ending}`).join(", ") || "None"],
      ["Pseudonyms", html`<div class="stack tight">${pseudonyms.map(pseudonym)}</div>`],
    ])}
    <p class="row no-print">
      ${action("Name or card", () => identify(file))}${action("Join", () => join(file))}
      ${(name || cards.length > 0 || hasReasons) && action("Erase", () => forget(file))}
    </p>
  <//>`;
}

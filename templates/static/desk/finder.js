// One box that finds a player by name, pseudonym or membership card. A card reader types into it, and presses Enter.

import { ApiError, command, get, post, postOnce, tablePath } from "../lib/api.js";
import { openDialog, Problem } from "../lib/dialog.js";
import { html, useEffect, useState } from "../lib/dom.js";
import { badge } from "../pit/parts.js";
import { waitForLastTrack } from "./card-reader.js";

/** @import { Children } from "../lib/dom.js" */
/** @import { View } from "../tablet/types.js" */
/** @import { Found, Known } from "./types.js" */

export const PLAYERS = "/api/pit/players";
const SETTLE_MS = 150;
export const LONGEST_SWIPE = 400;
export const ASK_WHOSE_CARD = "This card is like one on record, but may be somebody else’s. Ask the player who they are.";

/** @type {(text: string) => Promise<Found>} */
export const search = (text) => post(`${PLAYERS}/search`, { text });

/** @param {string} text @returns {Found & {text: string} | undefined} */
export function useSearch(text) {
  const [found, setFound] = useState(/** @type {Found & {text: string} | undefined} */ (undefined));
  useEffect(() => {
    let isWanted = true;
    async function look() {
      try {
        const answer = await search(text);
        if (isWanted) setFound({ ...answer, text });
      } catch (error) {
        if (!(error instanceof ApiError)) throw error;
      }
    }
    const timer = setTimeout(look, text ? SETTLE_MS : 0);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [text]);
  return found;
}

/** @param {{onText: (text: string) => void}} props */
export const SearchBox = ({ onText }) =>
  html`<label class="field">Name, pseudonym or card
    <input name="player" type="search" maxlength=${LONGEST_SWIPE} autofocus placeholder="Type, or scan the card" onKeyDown=${waitForLastTrack}
      onInput=${(/** @type {{currentTarget: HTMLInputElement}} */ event) => onText(event.currentTarget.value.trim())} />
  </label>`;

/** @param {{known: Known}} props */
const Candidate = ({ known: { player, name, watch, seats } }) =>
  html`<span><b>${name || player}</b> ${name && html`<small>${player}</small>`} ${watch && badge("warn", "On watch")}${" "}
    ${seats.map(({ table, seat }) => badge("", `At ${table}, seat ${seat}`))}</span>`;

/** @type {(value: string, label: Children) => Children} */
const option = (value, label) => html`<label key=${value}><input type="radio" name="choice" value=${value} />${label}</label>`;

/**
 * The box and its matches, for a form. `otherwise` gives further options for what was typed.
 * @param {{without?: string[], otherwise?: (text: string, found: Found) => Children}} props
 */
export function Finder({ without = [], otherwise }) {
  const [text, setText] = useState("");
  const found = useSearch(text);
  const players = found?.players.filter(({ player }) => !without.includes(player)) ?? [];
  const similar = found?.similar.filter(({ player }) => !without.includes(player)) ?? [];
  return html`<${SearchBox} onText=${setText} />
    <div class="candidates" key=${text}>
      ${players.map((known) => option(`player:${known.player}`, html`<${Candidate} known=${known} />`))}
      ${similar.length > 0 && html`<p class="notice warn">${ASK_WHOSE_CARD}</p>`}
      ${similar.map((known) => option(`similar:${known.player}`, html`<${Candidate} known=${known} />`))}
      ${found?.text && !players.length && !similar.length && html`<p class="muted">Nobody is known by that.</p>`}
      ${found?.text === text && otherwise?.(text, found)}
    </div>`;
}

/** The player picked in a Finder, or the only one whom its text can mean. @param {Record<string, string>} values */
export async function chosenPlayer({ choice, player: text }) {
  const player = choice ? choice.replace(/^(player|similar):/, "") : text.trim() && (await search(text)).exact;
  if (!player) throw new Problem("Choose from the list.");
  return player;
}

/** Whether a seat has a hand in play, and nobody has said whose it is. @param {View} view @param {number} seat */
const hasUnnamedHand = (view, seat) => view.dealt_in.includes(seat) && !(seat in view.players) && !(seat in view.dealt_to);

/** Asks who is meant, if that is in doubt. @param {{view: View, seat: number}} props */
function WhoseHand({ view, seat }) {
  if (!hasUnnamedHand(view, seat)) return null;
  /** @type {(round: number, label: string) => Children} */
  const answer = (round, label) => html`<label class="row"><input type="radio" name="from_round" value=${round} required />${label}</label>`;
  return html`<fieldset class="whose-hand" key=${view.round}>
    <legend>Seat ${seat} has a hand in play. Who is this?</legend>
    ${answer(view.round, "The person playing this hand")}
    ${answer(view.round + 1, "The next player, after this hand")}
  </fieldset>`;
}

/**
 * What is typed here never becomes a pseudonym, which could not be erased. A new player is given one.
 * @param {View} view the table as it was shown @param {number} seat
 */
export function seatPlayer(view, seat) {
  let present = view.players[seat] ?? "";
  let redrawDialog = () => {};

  /** @type {(text: string, found: Found) => Children} */
  function otherwise(text, { exact, is_card }) {
    if (!text) return present && option("clear", "Nobody: clear the seat");
    if (exact) return null;
    const what = is_card ? "card" : "name";
    return [
      option(`new:${what}`, `A new player with this ${what}`),
      present && option(`present:${what}`, `This is the ${what} of ${present}, who sits here`),
    ];
  }

  /** @type {import("../lib/form.js").Submit} */
  async function submit(values, id) {
    if (!present && !values.from_round) {
      await catchUp();
      if (hasUnnamedHand(view, seat)) throw new Problem("A hand has just been dealt here. Say who this is.");
    }
    const [choice, what] = (values.choice ?? "").split(":");
    /** @type {(player: string, field: string) => Promise<string>} */
    const identify = async (player, field) => (await postOnce(`${PLAYERS}/identity`, { id, player, [field]: values.player })).player;
    if (choice === "present") return identify(present, what);

    let player = "";
    if (choice === "new") player = await identify("", what);
    else if (choice !== "clear") player = await chosenPlayer(values);
    // Once somebody has said whose stripe it is, it finds them at once.
    if (choice === "similar" && (await search(values.player)).is_swipe) await identify(player, "card");
    if (values.same && player && player !== present) await joinUnlessJoined(id, player, present);
    const from_round = values.from_round ? Number(values.from_round) : undefined;
    try {
      return await command(view.table, { id, type: "seat_player", seat, player, from_round });
    } catch (error) {
      if (error instanceof ApiError && error.code === "hand_not_free") await catchUp();
      throw error;
    }
  }

  /** Asks about the table as it is now. The dialog does not follow it, so that no answer moves to another hand. */
  async function catchUp() {
    view = await get(tablePath(view.table));
    present = view.players[seat] ?? "";
    redrawDialog();
  }

  return openDialog({
    title: `Who is at seat ${seat}?`,
    confirm: "Seat the player",
    body({ redraw }) {
      redrawDialog = redraw;
      const same = html`<label class="row"><input type="checkbox" name="same" />They are the same person as ${present}</label>`;
      return html`<${Finder} otherwise=${otherwise} /><${WhoseHand} view=${view} seat=${seat} />${present && same}`;
    },
    submit,
  });
}

/** @param {string} id @param {string} player @param {string} other */
async function joinUnlessJoined(id, player, other) {
  try {
    await postOnce(`${PLAYERS}/join`, { id: `${id} join`, player, other });
  } catch (error) {
    if (!(error instanceof ApiError && error.code === "joined_already")) throw error;
  }
}

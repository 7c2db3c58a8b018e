// Finding a player, and the watchlist.

import { get } from "../lib/api.js";
import { Problem } from "../lib/dialog.js";
import { html, useState } from "../lib/dom.js";
import { Form } from "../lib/form.js";
import { dateTime } from "../lib/time.js";
import { keepFresh } from "../pit/feed.js";
import { badge, grid, playerUrl } from "../pit/parts.js";
import { ASK_WHOSE_CARD, search, SearchBox, useSearch } from "./finder.js";
import { ErasableNote } from "./note.js";
import { Panel, PlayerLink, show, Whereabouts } from "./parts.js";

/** @import { Known } from "./types.js" */

/** @param {Known} known */
const who = (known) => html`<b><${PlayerLink} player=${known.player} /></b> ${known.name}`;

/** @param {Known} known */
const where = (known) => html`<span class="row"><${Whereabouts} known=${known} /></span>`;

/** @param {Known} known */
const why = ({ watch }) =>
  watch && html`${watch.erasable && html`<${ErasableNote} note=${watch.erasable} changed=${refresh} />`}<small class="summary">${watch.by}, ${dateTime(watch.time_ms)}</small>`;

/** @param {Record<string, string>} values */
async function goToPlayer({ player: text }) {
  const { exact, players, similar } = await search(text);
  const player = exact ?? (players.length === 1 && !similar.length && players[0].player);
  if (!player) throw new Problem(players.length || similar.length ? "Choose from the list." : "Nobody is known by that.");
  location.assign(playerUrl(player));
}

function Find() {
  const [text, setText] = useState("");
  const found = useSearch(text);
  const matches = found ? [...found.players, ...found.similar] : [];
  const columns = [
    [found?.text ? "Matches" : "Lately seated", who],
    ["", (/** @type {Known} */ { watch }) => watch && badge("warn", "On watch")],
    ["", where],
  ];
  return html`<${Panel} title="Find a player" id="find">
    <${Form} class="find" confirm="Open" submit=${goToPlayer}><${SearchBox} onText=${setText} /><//>
    ${Boolean(found?.similar.length) && html`<p class="notice warn">${ASK_WHOSE_CARD}</p>`}
    ${found && (matches.length ? grid(columns, matches) : html`<p class="calm">${found.text ? "No match." : "Nobody has been seated yet."}</p>`)}
  <//>`;
}

const refresh = keepFresh(async () => {
  const { players } = await get("/api/pit/watchlist");
  const listed = grid([["Player", who], ["Why", why], ["", where]], players);
  show(
    "Players",
    html`<div class="page-head"><h1>Players</h1><p>The ledger knows them only by pseudonym.</p></div>
      <div class="columns">
        <${Find} />
        <${Panel} title="Watchlist" id="watchlist">${players.length ? listed : html`<p class="calm">Nobody is on watch.</p>`}<//>
      </div>`,
  );
});

// The pictures of a round's late wagers, for an alert. They come once its cards are revealed.

import { get } from "../lib/api.js";
import { html, useEffect, useState } from "../lib/dom.js";

/** @typedef {{seat: number, label: string, before: string | null, after: string | null}} LateWager */

/** They are fetched again when `version` changes, until there are some. @param {{table: string, round: number, seat: number, version: unknown}} props */
export function LateWagers({ table, round, seat, version }) {
  const [all, setAll] = useState(/** @type {LateWager[]} */ ([]));
  const own = all.filter((each) => each.seat === seat);
  useEffect(() => {
    const path = `/api/pit/cameras/${encodeURIComponent(table)}/late-wagers/${round}`;
    get(path).then(({ late_wagers }) => setAll(late_wagers), () => setAll([]));
  }, [table, round, own.length || version]);
  /** @type {(path: string | null, caption: string) => unknown} */
  const figure = (path, caption) =>
    html`<figure>${path ? html`<img src=${path} alt=${caption} />` : html`<p class="empty">No picture</p>`}<figcaption class="muted">${caption}</figcaption></figure>`;
  return own.map(({ label, before, after }) => html`<div class="spot-pictures">${figure(before, `${label}, before`)}${figure(after, `${label}, after`)}</div>`);
}

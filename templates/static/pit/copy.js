// How old the copy of the records in the replica is.

import { html } from "../lib/dom.js";
import { duration } from "../lib/time.js";

const MEANING = "The records are copied off the server as they are made. This much would be lost with the server.";

/** @param {{ age_ms: number | null, behind: boolean } | null} copy Null if the venue has no replica. */
export function copyBadge(copy) {
  if (!copy) return null;
  const text = copy.age_ms === null ? "No copy off the server yet" : `Copy ${duration(copy.age_ms)} old`;
  return html`<span class=${["badge", copy.behind && "bad"]} title=${MEANING}>${text}</span>`;
}

// The floor's live feed. The service speaks every second, so silence means that what is on the screen is old.

import { el } from "../lib/dom.js";
import { connect } from "../lib/live.js";
import { clock, duration } from "../lib/time.js";
import { fill, refresher } from "./parts.js";

const STALE_AFTER_MS = 4000;
const CHECK_MS = 1000;
const RELOAD_MS = 3000;

export class Feed {
  tiles = new Map();
  latest = null;
  #heardAt = performance.now();
  #online = true;

  /** `draw()` is called on every message, and each second while there is none. `only` lists the tables wanted.
   * @param {() => unknown} draw @param {string[]} [only] */
  constructor(draw, only = undefined, onConnect = () => {}) {
    const redraw = () => {
      this.#showPulse();
      if (this.latest) draw();
    };
    this.socket = connect((online) => {
      if (!online) this.#online = false;
      else {
        this.socket.emit("watch_floor", { only });
        onConnect();
      }
      redraw();
    });
    this.socket.on("floor", (message) => {
      if (!message.ready) return;
      if (message.whole) this.tiles.clear();
      for (const tile of message.tiles) this.tiles.set(tile.table, tile);
      [this.latest, this.#heardAt, this.#online] = [message, performance.now(), true];
      redraw();
    });
    setInterval(() => this.stale && redraw(), CHECK_MS);
  }

  get silence_ms() {
    return performance.now() - this.#heardAt;
  }

  get stale() {
    return !this.#online || this.silence_ms > STALE_AFTER_MS;
  }

  /** By the service's clock, whatever this browser's says. */
  get now_ms() {
    return this.latest.now_ms + this.silence_ms;
  }

  #showPulse() {
    const { stale, latest } = this;
    const since = latest ? `Nothing has been heard for ${duration(this.silence_ms)}. This page shows ${clock(latest.now_ms)}.` : "";
    fill("stale", stale && el("p", { class: "notice bad", role: "alert" }, el("b", {}, "No contact with the service. "), since));
    const text = stale ? "Stale" : latest ? clock(this.now_ms) : "Connecting";
    if (document.getElementById("pulse")) fill("pulse", el("span", { class: ["pulse", stale ? "bad" : "good"], title: "The venue’s time" }, text));
  }
}

/** Runs `load` now and every few seconds, and says so on the page when it cannot. Gives a function to run it at once. */
export function keepFresh(load, every_ms = RELOAD_MS) {
  const refresh = refresher(load);
  const feed = new Feed(() => refresh(Math.floor(feed.latest.now_ms / every_ms)), []);
  refresh();
  return () => refresh();
}

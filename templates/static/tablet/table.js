// The tablet's line to one table: the newest view, and commands.

import { ApiError, command } from "../lib/api.js";
import { button } from "../lib/dom.js";
import { whileSending } from "../lib/guard.js";
import { icon } from "../lib/icons.js";
import { askSupervisor } from "./supervisor.js";

const REFUSAL_MS = 8000;

export class Table {
  view = null;
  refusal = "";
  handDealt = false;
  #clockOffset_ms = 0;
  #refusalTimer;
  #version = 0;
  #onItsWay = null;

  /** A game calls `redraw()` after it changes state of its own, such as the chosen seat. */
  constructor(id, redraw) {
    Object.assign(this, { id, redraw });
  }

  accept(view) {
    if (view.version < this.#version) return;
    this.#version = view.version;
    this.view = view;
    this.#clockOffset_ms = view.now_ms - Date.now();
    this.redraw();
  }

  /** Versions start from the service's clock, which a restart may have set back. */
  trustNextView() {
    this.#version = 0;
  }

  /** The service's time, for a countdown. */
  now_ms = () => Date.now() + this.#clockOffset_ms;

  may = (type) => this.view.allowed.includes(type);

  /** True if the command can be given, perhaps only with a supervisor's credentials. */
  offers = (type) => this.may(type) || this.view.allowed_supervised.includes(type);

  /** A button for a command, or null while it is not on offer. `fields` may be a function to run instead. */
  button(type, label, fields = {}, attributes = {}) {
    if (!this.offers(type)) return null;
    const run = () => (typeof fields === "function" ? fields() : this.send(type, fields, label));
    return button([!this.may(type) && icon("shield"), label], run, { "data-command": type, ...attributes });
  }

  /** Gives a command, and shows a refusal. Gives true if it was carried out. */
  send = (type, fields, label) => this.attempt(() => this.submit(type, fields, label));

  /**
   * As `send`, for a dialog's `submit`: a refusal is thrown, for the dialog to show. A supervisor is asked where one
   * is needed, under `label`; if that is cancelled the result is null. A dialog names the `round` that it was
   * opened in among `fields`, since the table may move on beneath it.
   */
  async submit(type, fields = {}, label = "") {
    const body = { type, round: this.view.round, ...fields };
    const give = async (extra) => {
      this.accept(await this.#inTurn({ ...body, ...extra }));
      return true;
    };
    if (!this.may(type) && this.offers(type)) return askSupervisor(label, give);
    try {
      return await give();
    } catch (error) {
      if (error.code !== "needs_supervisor") throw error;
      return askSupervisor(label || error.message, give);
    }
  }

  /** Quick taps are sent in order. If one fails, those behind it fail with it: a Reveal must not pass a lost Fold. */
  async #inTurn(body) {
    const answer = (this.#onItsWay ?? Promise.resolve()).then(() => command(this.id, body));
    this.#onItsWay = answer;
    try {
      return await whileSending(answer);
    } finally {
      if (this.#onItsWay === answer) this.#onItsWay = null;
    }
  }

  /** Runs a call to the service, and shows a refusal. */
  async attempt(call) {
    this.#refuse("");
    try {
      return (await call()) ?? false;
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      this.#refuse(error.message);
      return false;
    }
  }

  #refuse(message) {
    clearTimeout(this.#refusalTimer);
    if (message) this.#refusalTimer = setTimeout(() => this.#refuse(""), REFUSAL_MS);
    this.refusal = message;
    this.redraw();
  }
}

// The tablet's line to one table: the newest view, and commands.

import { previewAndConfirm } from "../adjustments/signing.js";
import { ApiError, command, newId } from "../lib/api.js";
import { html } from "../lib/dom.js";
import { whileSending } from "../lib/guard.js";
import { icon } from "../lib/icons.js";
import { askSupervisor } from "./supervisor.js";

/** @import { Children, Props } from "../lib/dom.js" */
/** @import { View } from "./types.js" */

const NOTE_MS = 8000;
const { user, role } = document.documentElement.dataset;

export const MAIN = { class: "primary" };

/** @template {View} [V=View] */
export class Table {
  /** Nothing is drawn before the first has come. @type {V} */
  view = /** @type {any} */ (null);
  /** A refusal, or word that something has worked. @type {{tone: "good" | "bad", text: string} | null} */
  note = null;
  handDealt = false;
  #clockOffset_ms = 0;
  #noteTimer = 0;
  #version = 0;
  /** @type {Promise<void> | null} */
  #onItsWay = null;

  /**
   * A game calls `redraw()` after it changes state of its own, such as the chosen seat.
   * @param {string} id @param {() => void} redraw
   */
  constructor(id, redraw) {
    this.id = id;
    this.redraw = redraw;
  }

  /** @param {V} view */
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

  /** Another dealer's table can be watched, and offers no command in play until it is taken over. */
  get isAnothers() {
    return role === "dealer" && ![user, ""].includes(this.view.on_duty);
  }

  get voidWaits() {
    return this.view.adjustments.some(({ kind, status }) => kind === "void" && status === "pending");
  }

  /** True while no chips may go to a player, so that no seat says PAY. */
  get payingWaits() {
    return this.view.approval !== null || this.voidWaits || Boolean(this.view.restored?.round);
  }

  /** True for a seat that was paid in the time that a restore lost. @param {number} seat */
  wasPaid = (seat) => Boolean(this.view.restored?.paid_seats.includes(seat));

  /** @param {string} type */
  may = (type) => this.view.allowed.includes(type);

  /** True if the command can be given, perhaps only with a supervisor's credentials. @param {string} type */
  offers = (type) => this.may(type) || this.view.allowed_supervised.includes(type);

  /**
   * A button for a command, or null while it is not on offer. `fields` may be a function to run instead.
   * @param {string} type @param {Children} label @param {Props | (() => unknown)} fields @param {Props} props
   */
  button(type, label, fields = {}, props = {}) {
    if (!this.offers(type)) return null;
    const run = () => (typeof fields === "function" ? fields() : this.send(type, fields, label));
    return html`<button key=${type} type="button" data-command=${type} onClick=${run} ...${props}>
      ${!this.may(type) && icon("shield")}${label}
    </button>`;
  }

  /**
   * Gives a command, and shows a refusal. Gives true if it was carried out.
   * @param {string} type @param {Props | ((view: V) => Props)} [fields] @param {Children} [label]
   */
  send = (type, fields, label) => this.attempt(() => this.submit(type, fields, label));

  /**
   * As `send`, for a dialog's `submit`: a refusal is thrown, for the dialog to show. A supervisor is asked where one
   * is needed, under `label`; if that is cancelled the result is null. A dialog names the `round` that it was
   * opened in among `fields`, since the table may move on beneath it. Fields that build on an earlier tap are given
   * as a function of the view which that tap leads to.
   * @param {string} type @param {Props | ((view: V) => Props)} fields @param {Children} label
   */
  async submit(type, fields = {}, label = "") {
    if (this.view.needs_preview.includes(type)) return previewAndConfirm(this.id, { type, round: this.view.round, ...fields });
    const common = { id: newId(), type, round: this.view.round };
    const give = async (signed = {}) => {
      await this.#inTurn(() => ({ ...common, ...(typeof fields === "function" ? fields(this.view) : fields), ...signed }));
      return true;
    };
    if (!this.may(type) && this.offers(type)) return askSupervisor(label, give);
    try {
      return await give();
    } catch (error) {
      if (!(error instanceof ApiError && error.code === "needs_supervisor")) throw error;
      return askSupervisor(label || error.message, give);
    }
  }

  /**
   * Quick taps are sent in order. If one fails, those behind it fail with it: a Reveal must not pass a lost Fold.
   * @param {() => Props} body
   */
  async #inTurn(body) {
    const answer = (this.#onItsWay ?? Promise.resolve()).then(async () => this.accept(await command(this.id, body())));
    this.#onItsWay = answer;
    try {
      await whileSending(answer);
    } finally {
      if (this.#onItsWay === answer) this.#onItsWay = null;
    }
  }

  /** Runs a call to the service, and shows a refusal. @param {() => Promise<unknown>} call */
  async attempt(call) {
    this.say("");
    try {
      return (await call()) ?? false;
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      this.say(error.message, "bad");
      return false;
    }
  }

  /** @param {string} text @param {"good" | "bad"} tone */
  say(text, tone = "good") {
    clearTimeout(this.#noteTimer);
    if (text) this.#noteTimer = setTimeout(() => this.say(""), NOTE_MS);
    this.note = text ? { tone, text } : null;
    this.redraw();
  }
}

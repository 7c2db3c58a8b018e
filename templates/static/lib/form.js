// A form that acts at most once, however often it is sent, and keeps what was typed when it is refused.

import { ApiError, newId } from "./api.js";
import { html, useRef, useState } from "./dom.js";

/** @import { Children } from "./dom.js" */

/** Thrown by a form's `submit` to keep the form open and say why. */
export class Problem extends Error {}

/** @type {Record<string, string>} */
const ADVICE = {
  no_answer: "The service did not answer. Send this again: it cannot be recorded twice.",
  id_reused: "This was recorded as you first sent it, before your change. Close it, and check what is on record.",
};

/**
 * Gets the fields by name, and an id to send as the request's `id`. The id lasts until the form has succeeded.
 * null means that nothing was done, as when a further dialog was cancelled.
 * @typedef {(values: Record<string, string>, id: string) => unknown} Submit
 */

/**
 * `buttons` come before the one that confirms. `onDone` gets what `submit` gave.
 * @param {{submit?: Submit | false | null, onDone?: (result: any) => void, confirm?: Children, danger?: boolean,
 *   buttons?: Children, children?: Children, class?: string}} props
 */
export function Form({ submit, onDone, confirm = "Confirm", danger, buttons, children, class: classes }) {
  const [problem, setProblem] = useState("");
  const [busy, setBusy] = useState(false);
  const request = useRef({ id: newId(), pending: false }).current;

  /** @param {SubmitEvent & {currentTarget: HTMLFormElement}} event */
  async function onSubmit(event) {
    event.preventDefault();
    if (request.pending || !submit) return;
    setBusy((request.pending = true));
    setProblem("");
    try {
      const values = /** @type {Record<string, string>} */ (Object.fromEntries(new FormData(event.currentTarget)));
      const result = await submit(values, request.id);
      if (result === null) return;
      request.id = newId();
      onDone?.(result ?? true);
    } catch (error) {
      if (error instanceof ApiError) setProblem((error.id === request.id && ADVICE[error.code]) || error.message);
      else if (error instanceof Problem) setProblem(error.message);
      else throw error;
    } finally {
      setBusy((request.pending = false));
    }
  }

  return html`<form class=${classes} autocomplete="off" onSubmit=${onSubmit}>
    ${children}
    <p class="problem" role="alert">${problem}</p>
    <footer>${buttons}${submit && html`<button class=${danger ? "danger" : "primary"} disabled=${busy}>${confirm}</button>`}</footer>
  </form>`;
}

// Modal dialogs as promises. Each gives null when it is cancelled.

import { ApiError } from "./api.js";
import { button, el, render } from "./dom.js";

/** Thrown by a form's `submit` to keep the form open and say why. */
export class Problem extends Error {}

const announce = () => document.dispatchEvent(new Event("screenchange"));

/**
 * `body({close, redraw})` gives the content, and is called again on `redraw()`. `close(value)` ends the dialog.
 * With `submit(values)` there is a `confirm` button. The dialog closes with its result, unless that is null or it
 * throws a Problem or an ApiError, which is shown with everything still filled in.
 */
export function openDialog({ title, body, submit, confirm = "Confirm", cancel = "Cancel", danger, kind }) {
  return new Promise((resolve) => {
    const form = el("form", { method: "dialog", autocomplete: "off", onsubmit });
    const dialog = el("dialog", { class: kind, "aria-label": title, onclose: () => close(null) }, form);
    let problem = "";
    let busy = false;

    function close(value) {
      if (!dialog.isConnected) return;
      dialog.close();
      dialog.remove();
      announce();
      resolve(value);
    }

    function redraw() {
      render(
        form,
        el("h2", { tabindex: -1 }, title),
        el("div", { class: "stack" }, body({ close, redraw })),
        el("p", { class: "problem", role: "alert" }, problem),
        el(
          "footer",
          {},
          button(cancel, () => close(null)),
          submit && el("button", { class: danger ? "danger" : "primary", disabled: busy }, confirm),
        ),
      );
    }

    async function onsubmit(event) {
      event.preventDefault();
      if (busy || !submit) return;
      [busy, problem] = [true, ""];
      redraw();
      try {
        const result = await submit(Object.fromEntries(new FormData(form)));
        if (result !== null) close(result ?? true);
      } catch (error) {
        if (!(error instanceof Problem || error instanceof ApiError)) throw error;
        problem = error.message;
      } finally {
        busy = false;
        redraw();
      }
    }

    redraw();
    document.body.append(dialog);
    dialog.showModal();
    form.querySelector("[autofocus]")?.focus();
    announce();
  });
}

/** One tap on one of `options`, each `{label, value}`, gives its value. */
export const choose = (title, options, detail) =>
  openDialog({
    title,
    body: ({ close }) => [
      detail && el("p", { class: "muted" }, detail),
      el(
        "div",
        { class: "choices" },
        options.map(({ label, value }) => button(label, () => close(value))),
      ),
    ],
  });

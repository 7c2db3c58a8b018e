// Modal dialogs as promises. Each gives null when it is cancelled.

import { html, render } from "./dom.js";
import { Form } from "./form.js";

export { Problem } from "./form.js";

/** @import { Children } from "./dom.js" */

/**
 * `body` is a component, so it may use hooks; `redraw()` draws it again, and `close(value)` ends the dialog.
 * With `submit` there is a `confirm` button, and the dialog closes with its result: see Form.
 * @param {{title: string, body: (dialog: {close: (value: any) => void, redraw: () => void}) => Children,
 *   submit?: import("./form.js").Submit | false | null, confirm?: Children, cancel?: Children, danger?: boolean,
 *   kind?: string}} options
 * @returns {Promise<any>}
 */
export function openDialog({ title, body: Body, cancel = "Cancel", kind = "", ...form }) {
  return new Promise((resolve) => {
    const dialog = Object.assign(document.createElement("dialog"), { className: kind, ariaLabel: title });
    dialog.onclose = () => close(null);

    /** @param {unknown} value */
    function close(value) {
      if (!dialog.isConnected) return;
      dialog.close();
      dialog.remove();
      render(dialog);
      resolve(value);
    }

    function redraw() {
      if (!dialog.isConnected) return;
      const buttons = html`<button type="button" onClick=${() => close(null)}>${cancel}</button>`;
      render(
        dialog,
        html`<${Form} ...${form} buttons=${buttons} onDone=${close}>
          <h2 tabindex="-1">${title}</h2>
          <div class="stack"><${Body} close=${close} redraw=${redraw} /></div>
        <//>`,
      );
    }

    document.body.append(dialog);
    redraw();
    dialog.showModal();
  });
}

/**
 * One tap on one of `options` gives its value.
 * @template T @param {string} title @param {{label: Children, value: T}[]} options @param {Children} [detail]
 * @returns {Promise<T | null>}
 */
export const choose = (title, options, detail) =>
  openDialog({
    title,
    body: ({ close }) => html`
      ${detail && html`<p class="muted">${detail}</p>`}
      <div class="choices">
        ${options.map(({ label, value }) => html`<button type="button" onClick=${() => close(value)}>${label}</button>`)}
      </div>`,
  });

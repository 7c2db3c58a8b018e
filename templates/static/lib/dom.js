// Pages are drawn by Preact from htm templates. Strings become text, never HTML, so users' text stays text.

import htm from "../vendor/htm.js";
import { Fragment, h, render as draw } from "../vendor/preact.js";

export { Fragment, isValidElement } from "../vendor/preact.js";
export { useEffect, useLayoutEffect, useMemo, useRef, useState } from "../vendor/preact-hooks.js";

/** @typedef {import("preact").ComponentChildren} Children */
/** @typedef {import("preact").VNode<any>} VNode */
/** @typedef {Record<string, any>} Props */

/** @type {(type: any, props: Props | null, ...children: Children[]) => VNode} */
function node(type, props, ...children) {
  const classes = Array.isArray(props?.class) && { class: props.class.flat(Infinity).filter(Boolean).join(" ") };
  return h(type, { ...props, ...classes }, ...children);
}

/** A class may be a list: html`<p class=${["note", late && "bad"]} onClick=${open}>${text}</p>` */
export const html = htm.bind(node);

/** @type {(parent: Element, ...children: Children[]) => void} */
export const render = (parent, ...children) => draw(h(Fragment, null, children), parent);

/** A labelled input. Give `defaultValue`, unless `onInput` keeps `value` up to date. @param {Props} props */
export const Field = ({ label, ...input }) => html`<label class="field">${label}<input ...${input} /></label>`;

// The rest serves the scripts that have no templates. They give attributes, so a field's value is only its first.

/** @type {Record<string, string>} */
const FIRST = { value: "defaultValue", checked: "defaultChecked", selected: "defaultSelected" };

/** @type {(tag: string, attributes?: Props | null, ...children: Children[]) => VNode} */
export function el(tag, attributes, ...children) {
  /** @type {Props} */
  const props = {};
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (value === false && !name.startsWith("aria-")) continue;
    const isFirst = name in FIRST && (tag === "input" || name === "selected");
    props[isFirst ? FIRST[name] : name] = value;
  }
  return node(tag, props, ...children);
}

export const svg = el;

/** @type {(label: Children, onclick: (event: any) => unknown, attributes?: Props) => VNode} */
export const button = (label, onclick, attributes) => el("button", { type: "button", onclick, ...attributes }, label);

/** @type {(label: Children, attributes: Props) => VNode} */
export const field = (label, attributes) => el("label", { class: "field" }, label, el("input", attributes));

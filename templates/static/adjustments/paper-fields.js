// What the forms for play from paper share.

import { Field, html } from "../lib/dom.js";
import { MomentField } from "../lib/moment-field.js";

export const OUTAGES = ["Power cut", "Network down", "Server down"];

/** @param {string} table */
export const paperPath = (table) => `/api/pit/tables/${encodeURIComponent(table)}/paper`;

/**
 * A time to the second, since it decides the rules, the dealer and the chip session.
 * @param {{label: string, name: string, value?: string, readOnly?: boolean}} props
 */
export const Moment = (props) => html`<${MomentField} required ...${props} />`;

/** @param {{defaultValue?: string}} props */
export const Dealer = (props) =>
  html`<${Field} label="Dealer" name="dealer" size="9" placeholder="As on record" autocapitalize="none" ...${props} />`;

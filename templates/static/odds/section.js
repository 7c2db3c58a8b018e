// One section of a document, from the same blocks that its PDF is made of.

import { html } from "../lib/dom.js";

/** @typedef {{kind: "Text", text: string, lead: string, warning: boolean}} Text */
/** @typedef {{kind: "ReportTable", title: string, header: string[], rows: string[][], words: number, note: string}} Table */
/** @typedef {{title: string, blocks: (Text | Table)[]}} Section */

/** @param {Text} text */
const Words = ({ text, lead, warning }) => html`<p class=${warning ? "notice bad" : "muted"}><b>${lead}</b> ${text}</p>`;

/** @param {Table} table */
function Figures({ title, header, rows, words, note }) {
  /** @param {number} column */
  const look = (column) => (column < words ? "" : "number");
  return html`<div class="scroll">
    ${title && html`<h3>${title}</h3>`}
    <table>
      <thead><tr>${header.map((name, column) => html`<th class=${look(column)}>${name}</th>`)}</tr></thead>
      <tbody>
        ${rows.map((row) => html`<tr>${row.map((cell, column) => html`<td class=${look(column)}>${cell}</td>`)}</tr>`)}
      </tbody>
    </table>
    ${note && html`<p class="muted">${note}</p>`}
  </div>`;
}

/** @param {{section: Section, stale: boolean}} props */
export const Panel = ({ section: { title, blocks }, stale }) => html`
  <section class=${["panel", stale && "stale"]} aria-label=${title} aria-busy=${stale}>
    <h2>${title}</h2>
    <div class=${["blocks", blocks.every((block) => block.kind === "ReportTable") && "side-by-side"]}>
      ${blocks.map((block) => html`<${block.kind === "ReportTable" ? Figures : Words} ...${block} />`)}
    </div>
  </section>`;

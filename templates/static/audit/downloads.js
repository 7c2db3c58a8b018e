// The report and the downloads take the filters as they stand in the form, and each says afterwards what it lacks.

import { ApiError, getFile } from "../lib/api.js";
import { html, render } from "../lib/dom.js";

const form = /** @type {HTMLFormElement} */ (document.getElementById("filters"));
const status = document.getElementById("download-status");
const links = /** @type {HTMLAnchorElement[]} */ ([...document.querySelectorAll(".downloads a")]);

/** @param {Iterable<[string, unknown]>} filters */
const queryOf = (filters) => new URLSearchParams([...filters].map(([name, text]) => [name, String(text).trim()]).filter(([, text]) => text)).toString();

function followForm() {
  const query = queryOf(new FormData(form));
  const shown = new URLSearchParams(form.dataset.shown);
  const listed = queryOf([...new FormData(form).keys()].map((name) => [name, shown.get(name) ?? ""]));
  for (const link of links) link.search = query;
  document.getElementById("not-shown")?.toggleAttribute("hidden", query === listed);
}

/** @param {string} tone @param {string} heading @param {string[]} [notes] */
function say(tone, heading, notes = []) {
  if (status) render(status, html`<div class=${["notice", tone]}><b>${heading}</b>${notes.map((note) => html`<p>${note}</p>`)}</div>`);
}

/** The whole file arrives before it is saved, so a lost connection never leaves half of one. @param {HTMLAnchorElement} link */
async function download(link) {
  link.ariaBusy = "true";
  say("info", `Making: ${link.textContent}. It is saved as soon as it is ready.`);
  try {
    const { content, name, notes } = await getFile(link.href);
    const saved = Object.assign(document.createElement("a"), { href: URL.createObjectURL(content), download: name });
    saved.click();
    setTimeout(() => URL.revokeObjectURL(saved.href), 60_000);
    say("info", `Saved as ${name}`, notes);
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    say("bad", `Not saved: ${link.textContent}`, [error.status ? error.message : "The connection was lost. Try again when it is back."]);
  } finally {
    link.ariaBusy = null;
  }
}

for (const link of links) {
  link.addEventListener("click", (event) => {
    followForm();
    const isValid = form.reportValidity();
    if (!isValid || "download" in link.dataset) event.preventDefault();
    if (isValid && "download" in link.dataset && !link.ariaBusy) void download(link);
  });
}
form.addEventListener("input", followForm);
addEventListener("pageshow", followForm);

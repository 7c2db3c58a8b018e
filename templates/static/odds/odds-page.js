// The odds page. The game file is the one source: a pay's field edits its place in the file.

import { ApiError, get, post } from "../lib/api.js";
import { Field, html, render, useEffect, useMemo, useRef, useState } from "../lib/dom.js";
import { parseMoney } from "../lib/money.js";
import { Panel } from "./section.js";

/** @import { Section } from "./section.js" */
/** @typedef {{title: string, text: string, cap: number | null}} Game */
/** @typedef {{text: string, wager?: string, label?: string}} Piece */
/** @typedef {{name: string, title: string, sections: Section[], pieces: Piece[]}} Priced */
/** @typedef {{text: string, cap: number | null}} Question */
/** @typedef {{currentTarget: HTMLInputElement}} Typed */

const PATH = "/api/pit/odds";
const ASK_AGAIN_MS = 2000;

/** @param {unknown} error */
const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/**
 * Keeps one question on its way at a time, and then asks the newest. The last good answer stays, marked as stale.
 * @template T @param {string} want @param {Question | null} question
 */
function useAnswer(want, question) {
  const [last, setLast] = useState(/** @type {{to?: Question, answer?: T, problem?: string}} */ ({}));
  const asking = useRef(false);
  useEffect(() => {
    if (!question || question === last.to || asking.current) return;
    asking.current = true;
    /** @param {typeof last} next */
    const settle = (next) => {
      asking.current = false;
      setLast({ answer: last.answer, ...next });
    };
    post(PATH, { ...question, want }).then(
      (answer) => settle({ to: question, answer }),
      (error) => {
        if (error instanceof ApiError && error.status >= 400 && error.status < 502) {
          return settle({ to: question, problem: error.message });
        }
        setLast({ answer: last.answer, problem: "The service did not answer. Trying again…" });
        setTimeout(() => settle({ problem: "Trying again…" }), ASK_AGAIN_MS);
      },
    );
  }, [want, question, last]);
  return { ...last, fresh: last.to === question && !last.problem };
}

/** @param {string} name @param {BlobPart} content @param {string} type */
function save(name, content, type) {
  const href = URL.createObjectURL(new Blob([content], { type }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {{want: string, label: string, question: Question | null, onProblem: (message: string) => void}} props */
function PdfButton({ want, label, question, onProblem }) {
  const [making, setMaking] = useState(false);
  async function download() {
    setMaking(true);
    onProblem("");
    try {
      const { name, pdf } = await post(PATH, { ...question, want });
      save(name, Uint8Array.from(atob(pdf), (byte) => byte.charCodeAt(0)), "application/pdf");
    } catch (error) {
      onProblem(messageOf(error));
    }
    setMaking(false);
  }
  return html`<button type="button" disabled=${making || !question} onClick=${download}>${label}${making && "…"}</button>`;
}

/** @param {{pieces: Piece[], disabled: boolean, onChange: (pieces: Piece[]) => void}} props */
function Pays({ pieces, disabled, onChange }) {
  const wagers = [...new Set(pieces.flatMap((piece) => piece.wager ?? []))];
  /** @param {Piece} pay */
  const field = (pay) => {
    /** @param {Typed} event */
    const edit = ({ currentTarget: { value } }) => onChange(pieces.map((each) => (each === pay ? { ...pay, text: value } : each)));
    return html`<${Field} key=${pay.label} label=${pay.label} aria-label="${pay.wager}: ${pay.label}" value=${pay.text} onInput=${edit} />`;
  };
  return wagers.map(
    (wager) => html`<fieldset key=${wager} disabled=${disabled}>
      <legend>${wager}</legend>
      ${pieces.filter((piece) => piece.wager === wager).map(field)}
    </fieldset>`,
  );
}

/** @param {{games: Game[]}} props */
function Page({ games }) {
  // `pieces` are kept while pays are being typed, since a half-typed pay is a mistake and brings none back.
  const [file, setFile] = useState(/** @type {{text: string, pieces?: Piece[]}} */ ({ text: games[0].text }));
  const [capText, setCapText] = useState("");
  const [problem, setProblem] = useState("");
  const cap = parseMoney(capText) || null;
  const capIsBad = capText.trim() !== "" && !cap;
  const question = useMemo(() => ({ text: file.text, cap }), [file.text, cap]);
  const figures = /** @type {ReturnType<typeof useAnswer<Priced>>} */ (useAnswer("figures", question));
  const sound = figures.fresh && !capIsBad ? question : null;
  const leaks = /** @type {ReturnType<typeof useAnswer<Section>>} */ (useAnswer("leaks", sound));
  const priced = figures.answer;
  const mistakes = figures.problem?.replaceAll("The game file, line", "Line");

  /** @param {Typed} event */
  function pick({ currentTarget: select }) {
    const game = games[Number(select.value)];
    setFile({ text: game.text });
    setCapText(game.cap ? (game.cap / 100).toFixed(2) : "");
    select.value = "";
  }
  /** @param {Piece[]} pieces */
  const editPays = (pieces) => setFile({ pieces, text: pieces.map((piece) => piece.text).join("") });

  return html`
    <div class="page-head">
      <h1>Odds</h1>
      <p>${priced?.title}</p>
      <div class="actions">
        <button type="button" disabled=${!sound} onClick=${() => save(`${priced?.name}.yaml`, file.text, "text/yaml")}>Save the file</button>
        <${PdfButton} want="rules" label="Rules card" question=${sound} onProblem=${setProblem} />
        <${PdfButton} want="mathematics" label="Mathematics" question=${sound} onProblem=${setProblem} />
      </div>
    </div>
    <p class="problem" role="alert">${problem}</p>
    <div class="odds">
      <div class="panel stack no-print">
        <div class="fields even">
          <label class="field">Start from
            <select onChange=${pick}>
              <option value="">Choose a game…</option>
              ${games.map((game, place) => html`<option value=${place}>${game.title}</option>`)}
            </select>
          </label>
          <${Field} label="Cap on a seat's win" placeholder="None" inputmode="decimal" value=${capText}
            onInput=${(/** @type {Typed} */ event) => setCapText(event.currentTarget.value)} />
        </div>
        <${Pays} pieces=${file.pieces ?? priced?.pieces ?? []} disabled=${!file.pieces && !figures.fresh} onChange=${editPays} />
        <label class="field">The game file: edit it, or paste your own. Nothing here changes a table.
          <textarea class="mono" rows="26" wrap="off" spellcheck=${false} value=${file.text}
            onInput=${(/** @type {Typed} */ event) => setFile({ text: event.currentTarget.value })}></textarea>
        </label>
      </div>
      <div class="stack results">
        ${mistakes && html`<p class="notice bad mistakes" role="alert">${mistakes}</p>`}
        ${capIsBad && html`<p class="notice bad" role="alert">Write the cap as an amount above 0, like 5000 or 7.50.</p>`}
        ${priced?.sections.map((section) => html`<${Panel} key=${section.title} section=${section} stale=${!sound} />`)}
        ${leaks.problem && sound && html`<p class="notice bad" role="alert">Leaks: ${leaks.problem}</p>`}
        ${leaks.answer ? html`<${Panel} section=${leaks.answer} stale=${!leaks.fresh} />` : !mistakes && html`<p class="empty">Counting every deal…</p>`}
      </div>
    </div>`;
}

const main = /** @type {Element} */ (document.querySelector("main"));
get(PATH).then(
  ({ games }) => render(main, html`<${Page} games=${games} />`),
  (error) => render(main, html`<p class="notice bad">${messageOf(error)}</p>`),
);

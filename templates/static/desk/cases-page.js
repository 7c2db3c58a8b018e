// Open cases, and closed ones. `?table=&round=` opens the form for a dispute on that round.

import { get } from "../lib/api.js";
import { html } from "../lib/dom.js";
import { keepFresh } from "../pit/feed.js";
import { isWatcher } from "../pit/parts.js";
import { CASES, openCase } from "./case-form.js";
import { Action, CaseList, Panel, show } from "./parts.js";

const { table, round, before } = Object.fromEntries(new URLSearchParams(location.search));

keepFresh(async () => {
  const { open, closed, older, login_changed_by: changers } = await get(`${CASES}?${new URLSearchParams(before ? { before } : {})}`);
  show(
    "Cases",
    html`<div class="page-head">
        <h1>Cases</h1>
        <p>For alerts and disputes alike. Open ones are listed in the handover, unless they name a supervisor.</p>
        <div class="actions">${isWatcher && html`<${Action} label="Open a case" kind="primary" run=${openCase} />`}</div>
      </div>
      ${changers.length > 0 && html`<p class="notice warn" id="login-changed">Your login was made or changed by ${changers.join(" and ")}. Until another supervisor confirms that, it is not shown any case that names them.</p>`}
      <${Panel} title="Open" id="open-cases"><${CaseList} cases=${open} /><//>
      <${Panel} title="Closed" id="closed-cases" actions=${older && html`<a href=${`?before=${older}`}>Older</a>`}><${CaseList} cases=${closed} /><//>`,
  );
});

if (isWatcher && table && round) {
  history.replaceState(null, "", "/cases");
  openCase({ kind: "dispute", rounds: [[table, Number(round)]] });
}

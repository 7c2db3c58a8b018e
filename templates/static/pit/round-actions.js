// A supervisor's dispute and correction forms, on the page of a finished round.

import { command, get, tablePath } from "../lib/api.js";
import { openDialog } from "../lib/dialog.js";
import { attempt, noteField } from "./parts.js";

const actions = document.getElementById("round-actions");
const { table } = actions.dataset;
const target_round = Number(actions.dataset.round);

const dispute = () =>
  openDialog({
    title: `Note a dispute on round ${target_round}`,
    confirm: "Note the dispute",
    body: () => noteField("What is disputed", "Which seat, what the player says, and what you decided"),
    submit: ({ note }) => command(table, { type: "note_dispute", target_round, note }),
  });

async function correct() {
  const record = await get(`${tablePath(table)}/rounds/${target_round}`);
  const { correctRound, correctHand } = await import(`../${record.game}/correction.js`);
  return (correctRound ?? correctHand)(record, (fields) => command(table, { type: "correct", target_round, ...fields }));
}

for (const [name, run] of Object.entries({ dispute, correct })) {
  actions.querySelector(`[name=${name}]`).onclick = async () => (await attempt(`Round ${target_round}`, run)) && location.reload();
}

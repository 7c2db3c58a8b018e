// Three Card Draw's view names no layout, so it is given here.

import { draw as drawHouseGame } from "../house/table.js";

const layout = {
  wagers: [
    { name: "ante", label: "Ante", placed: "required" },
    { name: "first3", label: "First 3", placed: "optional" },
  ],
  decisions: [
    { name: "fold", label: "Fold", bet: 0, swap: false, needs: null },
    { name: "stand", label: "Stand", bet: 1, swap: false, needs: null },
    { name: "draw", label: "Draw", bet: 1, swap: true, needs: null },
  ],
  dealer_cards: 4,
  qualifies_with: null,
};

/** @param {import("../house/types.js").HouseTable} table */
export function draw(table) {
  Object.assign(table.view, { layout, by_shoe: Boolean(table.view.default_decision) });
  return drawHouseGame(table);
}

// Line icons on a 24-unit grid. They stand beside words, so screen readers skip them.

import { svg } from "./dom.js";

const PATHS = {
  bell: "M6 17v-6a6 6 0 0 1 12 0v6M4 17h16M10 21h4",
  camera: "M3 8h4l2-3h6l2 3h4v11H3zM12 10a3 3 0 1 0 0 6 3 3 0 0 0 0-6z",
  check: "M4 13l5 5L20 7",
  erase: "M9 5h12v14H9l-6-7zM12 9l6 6M18 9l-6 6",
  hold: "M8 3h8l5 5v8l-5 5H8l-5-5V8zM10 9v6M14 9v6",
  menu: "M4 6h16M4 12h16M4 18h16",
  offline: "M2 9a15 15 0 0 1 20 0M6 13a9 9 0 0 1 12 0M10 17a3 3 0 0 1 4 0M4 3l16 18",
  person: "M12 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM4 21a8 6 0 0 1 16 0",
  plus: "M12 5v14M5 12h14",
  shield: "M12 3l8 3v6c0 5-4 8-8 9-4-1-8-4-8-9V6z",
  undo: "M9 4L4 9l5 5M4 9h10a6 6 0 0 1 0 12h-3",
};

export const icon = (name) =>
  svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": true }, svg("path", { d: PATHS[name] }));

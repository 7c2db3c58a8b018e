// What the dock holds: a prompt and its buttons, the main one last.

export { MAIN } from "../tablet/table.js";
export const step = (title, detail, ...actions) => ({ title, detail, actions });

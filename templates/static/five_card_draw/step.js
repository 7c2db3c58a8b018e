// What the dock holds: a prompt and its buttons, the main one last.

export const MAIN = { class: "primary" };
export const step = (title, detail, ...actions) => ({ prompt: { title, detail }, actions });

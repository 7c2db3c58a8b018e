// A double tap must never act on the next screen. So the page takes no taps while a command is on its way, nor for a
// moment after its buttons change meaning, whether this tablet, a device or another screen caused the change.

const SETTLE_MS = 450;
const page = document.documentElement;
let screen, timer;
let sending = 0;

/** Takes no taps for longer than a double tap lasts. */
export function settle() {
  page.classList.add("settling");
  clearTimeout(timer);
  timer = setTimeout(() => page.classList.remove("settling"), SETTLE_MS);
}

/** Called on every draw, with text that differs between screens. */
export function guardScreen(name) {
  if (screen !== undefined && name !== screen) settle();
  screen = name;
}

export async function whileSending(answer) {
  page.classList.toggle("sending", ++sending > 0);
  try {
    return await answer;
  } finally {
    page.classList.toggle("sending", --sending > 0);
  }
}

document.addEventListener("screenchange", settle);

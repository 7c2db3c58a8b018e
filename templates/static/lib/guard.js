// A tap must land on what the person saw. Two kinds are dropped, on every page that can send anything:
// - a second tap on the same spot, if the first sent something or another control now lies there;
// - a tap on an area whose buttons have only just changed meaning, whoever changed them.
// Taps elsewhere all count, however quick, and so do repeats on a keypad.

const DOUBLE_TAP_MS = 450;
const FINGER_PX = 16;

/** @typedef {{control: Element, label: string, box: DOMRect, x: number, y: number}} Spot */
/** @type {Spot & {until_ms: number, sent: boolean, unanswered: number} | undefined} */
let last;
/** @type {WeakMap<EventTarget, {meaning: string, until_ms: number}>} */
const areas = new WeakMap();
let unanswered = 0;

/** @param {Element} control */
const labelOf = (control) => `${control.ariaLabel} ${control.textContent}`;

/** @param {MouseEvent} tap @param {Element | null} control */
function isSecondTap({ clientX: x, clientY: y, timeStamp }, control) {
  if (!last || (!last.unanswered && timeStamp >= last.until_ms)) return false;
  const { left, right, top, bottom } = last.box;
  const onSpot = (x >= left && x <= right && y >= top && y <= bottom) || Math.hypot(x - last.x, y - last.y) <= FINGER_PX;
  return onSpot && (last.sent || control !== last.control || labelOf(control) !== last.label);
}

/** @param {MouseEvent} tap */
const isTooSoon = (tap) => tap.composedPath().some((area) => tap.timeStamp < (areas.get(area)?.until_ms ?? 0));

/** @param {MouseEvent} tap */
function judge(tap) {
  const byKeyboard = tap.detail === 0;
  if (byKeyboard || !(tap.target instanceof Element)) return;
  const control = tap.target.closest("button, a, summary, [role=button], [role=switch]");
  if (isSecondTap(tap, control) || isTooSoon(tap)) {
    tap.preventDefault();
    tap.stopImmediatePropagation();
  } else if (control) {
    const spot = { control, label: labelOf(control), box: control.getBoundingClientRect(), x: tap.clientX, y: tap.clientY };
    last = { ...spot, until_ms: performance.now() + DOUBLE_TAP_MS, sent: false, unanswered: 0 };
  }
}

/**
 * Call this on every draw of an area that others can change, with text that differs when its buttons do.
 * @param {Element} area @param {string} meaning
 */
export function guardArea(area, meaning) {
  const before = areas.get(area);
  if (before?.meaning !== meaning) areas.set(area, { meaning, until_ms: before ? performance.now() + DOUBLE_TAP_MS : 0 });
}

/**
 * Guards the spot that was just tapped until a moment after its answer. Every post passes through here.
 * @template T @param {Promise<T>} answer
 */
export async function whileSending(answer) {
  const tap = last && (last.unanswered || performance.now() < last.until_ms) ? last : undefined;
  /** @param {1 | -1} change */
  const count = (change) => {
    document.documentElement.classList.toggle("sending", (unanswered += change) > 0);
    if (tap) Object.assign(tap, { sent: true, unanswered: tap.unanswered + change, until_ms: performance.now() + DOUBLE_TAP_MS });
  };
  count(1);
  try {
    return await answer;
  } finally {
    count(-1);
  }
}

document.addEventListener("click", judge, { capture: true });

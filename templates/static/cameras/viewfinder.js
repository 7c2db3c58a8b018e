// The camera's picture, with whatever a step draws on it. A point is in shares of the picture's width and height.

import { html } from "../lib/dom.js";

/** @import { Children } from "../lib/dom.js" */
/** @typedef {[number, number]} Point */
/** @typedef {[number, number, number]} Circle Its radius is a share of the picture's width. */
/** @typedef {{move: (to: Point) => void, end?: (to: Point) => void}} Drag */

const WIDEST_CUTTING_PX = 160;

/** A canvas, since the content security policy allows no data: image. It outlasts the steps that show it. */
const canvas = Object.assign(document.createElement("canvas"), { id: "picture", width: 1280, height: 720 });

/** @param {string} jpeg */
export async function showPicture(jpeg) {
  const bitmap = await createImageBitmap(new Blob([Uint8Array.from(atob(jpeg), (byte) => byte.charCodeAt(0))]));
  Object.assign(canvas, { width: bitmap.width, height: bitmap.height }).getContext("2d")?.drawImage(bitmap, 0, 0);
}

/** The square round a circle, as a JPEG in base64. @param {Circle} circle */
export function cutOut([x, y, radius]) {
  const side = 2 * radius * canvas.width;
  const size = Math.max(Math.min(Math.round(side), WIDEST_CUTTING_PX), 1);
  const cutting = Object.assign(document.createElement("canvas"), { width: size, height: size });
  const pen = /** @type {CanvasRenderingContext2D} */ (cutting.getContext("2d"));
  pen.imageSmoothingQuality = "high";
  pen.drawImage(canvas, x * canvas.width - side / 2, y * canvas.height - side / 2, side, side, 0, 0, size, size);
  return cutting.toDataURL("image/jpeg", 0.92).split(",")[1];
}

export const tallness = () => canvas.height / canvas.width;

/** As a share of the picture's width. @type {(from: number[], to: number[]) => number} */
export const distance = ([x, y], [toX, toY]) => Math.hypot(toX - x, (toY - y) * tallness());

/** @param {number} share */
export const onPicture = (share) => +Math.min(Math.max(share, 0), 1).toFixed(4);

/** @param {number[]} point */
export const placed = ([x, y, radius = 0]) => ({ "--x": `${x * 100}%`, "--y": `${y * 100}%`, "--width": `${radius * 200}%` });

/** @param {PointerEvent} event @returns {Point} */
function pointAt({ clientX, clientY }) {
  const { left, top, width, height } = canvas.getBoundingClientRect();
  return [onPicture((clientX - left) / width), onPicture((clientY - top) / height)];
}

/** @param {{onPress: (at: Point, target: HTMLElement) => Drag, marks: Children, children: Children}} props */
export function Viewfinder({ onPress, marks, children }) {
  /** @param {PointerEvent & {currentTarget: HTMLElement, target: HTMLElement}} press */
  function onPointerDown(press) {
    const frame = press.currentTarget;
    let reached = pointAt(press);
    const drag = onPress(reached, press.target);
    frame.setPointerCapture(press.pointerId);
    frame.onpointermove = (move) => drag.move((reached = pointAt(move)));
    frame.onlostpointercapture = () => {
      frame.onpointermove = null;
      drag.end?.(reached);
    };
  }
  /** @param {HTMLElement | null} holder */
  const hold = (holder) => void (holder && canvas.parentNode !== holder && holder.append(canvas));
  return html`<div class="setup">
    <div class="viewfinder" onPointerDown=${onPointerDown}><div ref=${hold}></div>${marks}</div>
    <aside class="stack">${children}</aside>
  </div>`;
}

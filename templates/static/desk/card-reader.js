// Some card readers press Enter after each track of a stripe. A form must wait for the last track, since the first may
// be the same on every card.

const BETWEEN_TRACKS_MS = 250;
const ENDS_LIKE_A_TRACK = /[^\p{L}\p{N}\s]$/u;

/** @type {ReturnType<typeof setTimeout> | undefined} */
let sending;

/** The `onKeyDown` of a field into which a card may be swiped. @param {KeyboardEvent & {currentTarget: HTMLInputElement}} event */
export function waitForLastTrack(event) {
  const { form, value } = event.currentTarget;
  clearTimeout(sending);
  if (event.key !== "Enter" || !ENDS_LIKE_A_TRACK.test(value)) return;
  event.preventDefault();
  sending = setTimeout(() => form?.isConnected && form.requestSubmit(), BETWEEN_TRACKS_MS);
}

// Calls to the service. The login is a cookie. A refusal is thrown as an ApiError, whose message is fit to show.

const TIMEOUT_MS = 4000;
const RETRY_AFTER_MS = [250, 1000];

export class ApiError extends Error {
  /** `status` is 0, and `code` is `no_answer`, when the service was not reached. */
  constructor(status, code, message) {
    super(message);
    Object.assign(this, { status, code });
  }
}

/** crypto.randomUUID needs HTTPS, which a closed casino network may not have. */
export const newId = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");

export function goToLogin() {
  location.assign(`/login?next=${encodeURIComponent(location.pathname + location.search)}`);
}

async function call(path, options) {
  let response, text;
  try {
    response = await fetch(path, options);
    text = await response.text();
  } catch {
    throw new ApiError(0, "no_answer", "The service did not answer. Check the screen before you try again.");
  }
  const answer = response.headers.get("Content-Type")?.includes("json") ? JSON.parse(text) : null;
  if (response.ok) return answer;
  const { code = "failed", message = `The service answered ${response.status}.` } = answer?.error ?? {};
  if (code === "login_needed") goToLogin();
  throw new ApiError(response.status, code, message);
}

export const get = (path) => call(path, { cache: "no-store" });

export const post = (path, body = {}, signal = undefined) =>
  call(path, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body), signal });

/** Posts with a made-up `id`. If no answer comes it is sent again with the same id, so it acts at most once. */
export async function postOnce(path, fields) {
  const body = { id: newId(), ...fields };
  for (const wait_ms of [...RETRY_AFTER_MS, null]) {
    try {
      return await post(path, body, AbortSignal.timeout(TIMEOUT_MS));
    } catch (error) {
      if (wait_ms === null || ![0, 502, 504].includes(error.status)) throw error;
      await new Promise((resume) => setTimeout(resume, wait_ms));
    }
  }
}

export const tablePath = (table) => `/api/tables/${encodeURIComponent(table)}`;

/** `command("T1", {type: "reveal", round: 17})` gives the new view. */
export const command = (table, fields) => postOnce(`${tablePath(table)}/commands`, fields);

export async function logOut() {
  await post("/api/logout");
  location.assign("/login");
}

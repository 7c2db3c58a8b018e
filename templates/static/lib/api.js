// Calls to the service. The login is a cookie. A refusal is thrown as an ApiError, whose message is fit to show.

import { whileSending } from "./guard.js";

const TIMEOUT_MS = 4000;
const RETRY_AFTER_MS = [250, 1000];
const UNANSWERED = [0, 502, 504];

export class ApiError extends Error {
  /** The id of the request, if it had one. */
  id = "";

  /**
   * `status` is 0, and `code` is `no_answer`, when the service was not reached.
   * @param {number} status @param {string} code @param {string} message
   */
  constructor(status, code, message) {
    super(message);
    this.status = status;
    this.code = code;
  }
}

/** crypto.randomUUID needs HTTPS, which a closed casino network may not have. */
export const newId = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");

export function goToLogin() {
  location.assign(`/login?next=${encodeURIComponent(location.pathname + location.search)}`);
}

/** The whole answer, unless it is a refusal. @param {string} path @param {RequestInit} options @returns {Promise<any>} */
async function call(path, options, isFile = false) {
  let response, text;
  try {
    response = await fetch(path, options);
    if (isFile && response.ok) return { headers: response.headers, content: await response.blob() };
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

/** A download, with its name and what the service says of it. @param {string} path */
export async function getFile(path) {
  /** @type {{headers: Headers, content: Blob}} */
  const { headers, content } = await call(path, { headers: { Accept: "application/json" } }, true);
  const name = headers.get("Content-Disposition")?.match(/filename="?([^";]+)/)?.[1] ?? "download";
  return { content, name, notes: decodeURIComponent(headers.get("Pitwatch-Notes") ?? "").split("\n").filter(Boolean) };
}

/** @param {string} path */
export const get = (path) => call(path, { cache: "no-store" });

/** @param {string} path @param {object} body @param {AbortSignal} [signal] */
export const post = (path, body = {}, signal = undefined) =>
  whileSending(call(path, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body), signal }));

/**
 * Posts with the `id` among `fields`, or a new one. If no answer comes it is sent again, and acts at most once.
 * @param {string} path @param {Record<string, any>} fields
 */
export function postOnce(path, { id = newId(), ...fields }) {
  async function persist() {
    for (const wait_ms of [...RETRY_AFTER_MS, null]) {
      try {
        return await post(path, { id, ...fields }, AbortSignal.timeout(TIMEOUT_MS));
      } catch (error) {
        if (!(error instanceof ApiError)) throw error;
        if (wait_ms === null || !UNANSWERED.includes(error.status)) throw Object.assign(error, { id });
        await new Promise((resume) => setTimeout(resume, wait_ms));
      }
    }
  }
  return whileSending(persist());
}

/** Sends a file as the body. It acts at most once for one `id`. @param {string} path @param {string} id @param {File} file */
export const upload = (path, id, file) =>
  whileSending(call(path, { method: "POST", headers: { "X-Request-Id": id, "X-File-Name": encodeURIComponent(file.name) }, body: file })).catch((error) => {
    throw Object.assign(error, { id });
  });

/** @param {string} table */
export const tablePath = (table) => `/api/tables/${encodeURIComponent(table)}`;

/**
 * `command("T1", {type: "reveal", round: 17})` gives the new view.
 * @param {string} table @param {Record<string, any>} fields
 */
export const command = (table, fields) => postOnce(`${tablePath(table)}/commands`, fields);

export async function logOut() {
  await post("/api/logout");
  location.assign("/login");
}

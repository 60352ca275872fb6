// Requests to the server, with its key if it has one.

import { askForKey } from "./dialogs.js";
import { byId } from "./dom.js";

const KEY = "key";
const RETRY_MS = 1500;
let askingForKey = null;
let isWatching = false;

/** It gets the event `online` when the server answers again. */
export const connection = new EventTarget();

export class Failure extends Error {
  constructor(cause, status = 0) {
    super(cause);
    this.status = status;
  }

  /** Whether the same request may succeed later. */
  get isPassing() {
    return [0, 408, 429, 502, 503, 504].includes(this.status);
  }
}

export const pause = (ms = RETRY_MS) => new Promise((resolve) => setTimeout(resolve, ms));

export const languagesOf = (pair) => ({
  source_language: pair.source.code,
  target_language: pair.target.code,
});

export async function ask(method, path, body) {
  const response = await respond(method, path, body);
  return response.status === 204 ? null : response.json().catch(lost);
}

export async function fetchFile(path) {
  return (await respond("GET", path)).blob().catch(lost);
}

async function respond(method, path, body) {
  const key = sessionStorage.getItem(KEY);
  const headers = key ? { Authorization: `Bearer ${key.replace(/[^ -~]/g, "?")}` } : {};
  const isJson = body !== undefined && !(body instanceof FormData);
  if (isJson) headers["Content-Type"] = "application/json";
  const options = { method, headers, body: isJson ? JSON.stringify(body) : body };
  const response = await fetch(`/api/${path}`, options).catch(lost);
  if (response.ok) return response;
  const { error = `the server answered ${response.status}` } = await response
    .json()
    .catch(() => ({}));
  if (response.status !== 403 || !/key( is wrong)?$/.test(error)) {
    throw new Failure(error, response.status);
  }
  if (sessionStorage.getItem(KEY) === key) {
    askingForKey ??= askForKey(Boolean(key)).then((given) => {
      sessionStorage.setItem(KEY, given);
      askingForKey = null;
    });
    await askingForKey;
  }
  return respond(method, path, body);
}

function lost() {
  watch();
  throw new Failure("the server does not answer");
}

async function watch() {
  if (isWatching) return;
  isWatching = true;
  const answers = () =>
    fetch("/", { method: "HEAD" }).then(
      (own) => own.ok,
      () => false,
    );
  while (!(await answers())) {
    byId("offline").hidden = false;
    await pause();
  }
  const wasAway = !byId("offline").hidden;
  byId("offline").hidden = true;
  isWatching = false;
  if (wasAway) connection.dispatchEvent(new Event("online"));
}

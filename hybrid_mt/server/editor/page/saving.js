// Sends edits to the server in order. Until one has arrived, it is also kept in the tab.

import { ask, pause } from "./api.js";

const TYPING_MS = 250;

export class Saving {
  #id;
  #events;
  #waiting; // The edits that the server does not have yet, oldest first.
  #sent = null;
  #sending = null;
  #timer;
  #isClosed = false;

  /** `events` has `saved(edit, changed)`, `refused(edit, error)` and `progressed()`. */
  constructor(id, events) {
    [this.#id, this.#events] = [id, events];
    this.#waiting = JSON.parse(sessionStorage.getItem(`unsaved ${id}`)) ?? [];
  }

  get waiting() {
    return this.#waiting;
  }

  has(place) {
    return this.#waiting.some((edit) => edit.place === place);
  }

  add(edit) {
    const last = this.#waiting.at(-1);
    if (
      last &&
      last !== this.#sent &&
      last.place === edit.place &&
      !last.confirm &&
      !edit.confirm
    ) {
      this.#waiting.pop();
    }
    this.#waiting.push(edit);
    this.#keep();
    if (edit.confirm) this.flush();
    else this.#timer ??= setTimeout(() => this.flush(), TYPING_MS);
  }

  /** Resolves when the server has everything. */
  flush() {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#sending ??= this.#sendAll().finally(() => (this.#sending = null));
    return this.#sending;
  }

  /** What does not arrive now is sent when the document is next opened in this tab. */
  async close() {
    await Promise.race([this.flush(), pause()]);
    this.#isClosed = true;
  }

  async #sendAll() {
    while (this.#waiting.length && !this.#isClosed) {
      const edit = (this.#sent = this.#waiting[0]);
      const path = `documents/${this.#id}/segments/${edit.place}`;
      const answer = await ask("PUT", path, { text: edit.text, confirm: edit.confirm }).catch(
        (own) => own,
      );
      this.#sent = null;
      if (this.#isClosed) return;
      if (answer.isPassing) {
        await pause();
        continue;
      }
      this.#waiting.shift();
      // Text that cannot be confirmed is still worth keeping.
      if (answer instanceof Error && edit.confirm)
        this.#waiting.unshift({ ...edit, confirm: false });
      this.#keep();
      if (answer instanceof Error) this.#events.refused(edit, answer);
      else this.#events.saved(edit, answer);
    }
  }

  #keep() {
    const name = `unsaved ${this.#id}`;
    if (this.#waiting.length) sessionStorage.setItem(name, JSON.stringify(this.#waiting));
    else sessionStorage.removeItem(name);
    this.#events.progressed();
  }
}

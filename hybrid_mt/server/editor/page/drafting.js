// Keeps the drafts up to date: first those in sight, and then the rest, a few at a time.

import { ask, pause } from "./api.js";
import { needsDraft } from "./segment.js";

const [NEXT, AT_ONCE] = [2, 12];

export class Drafting {
  #id;
  #segments;
  #events;
  #lessons = 0;
  #running = null;
  #holds = 0;

  /** `events` has `near()`, by urgency, and `take(work)`, `drafted(segments)` and `failed(error)`. */
  constructor(id, segments, events) {
    [this.#id, this.#segments, this.#events] = [id, segments, events];
  }

  get missing() {
    return this.#segments.filter((own) => needsDraft(own) && !own.draft);
  }

  /** The engine has learnt something, so any draft may now be better. */
  outdate(segments = this.#segments) {
    this.#lessons += 1;
    for (const segment of segments) segment.is_fresh = false;
    this.wake();
  }

  wake() {
    this.#running ??= this.#run().finally(() => (this.#running = null));
  }

  /** Runs `work` when every segment has a draft, and changes none until it is done. */
  async whileSettled(work) {
    this.#holds += 1;
    try {
      await this.#running;
      for (let own; (own = this.missing).length;) await this.#draft(own.slice(0, 4 * AT_ONCE));
      return await work();
    } finally {
      this.#holds -= 1;
      this.wake();
    }
  }

  close() {
    this.#holds = Infinity;
  }

  async #run() {
    for (let batch; !this.#holds && (batch = this.#nextBatch()).length;) {
      try {
        await this.#draft(batch);
      } catch (error) {
        if (!error.isPassing) return this.#events.failed(error);
        await pause();
      }
    }
  }

  #nextBatch() {
    const near = this.#events.near();
    const urgent = near.slice(0, NEXT).filter(needsDraft);
    // A tab that nobody looks at does not keep the server busy with better drafts.
    const rest = document.hidden ? [] : this.#segments.filter(needsDraft);
    const lists = [urgent, near.filter(needsDraft), this.missing, rest];
    return (lists.find((own) => own.length) ?? []).slice(0, AT_ONCE);
  }

  async #draft(batch) {
    const lessons = this.#lessons;
    const places = batch.map((own) => own.place);
    const works = await ask("POST", `documents/${this.#id}/drafts`, { places });
    for (const work of works) {
      const segment = this.#segments[work.place];
      Object.assign(segment, { draft: work.draft, is_fresh: lessons === this.#lessons });
      if (segment.is_fresh) this.#events.take(work); // Another tab may have edited it.
    }
    this.#events.drafted(batch);
  }
}

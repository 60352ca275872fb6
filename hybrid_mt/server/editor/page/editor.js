// An open document: moving through its segments, and what each command does.

import { Active } from "./active.js";
import { ask } from "./api.js";
import { obey } from "./commands.js";
import { notify } from "./dialogs.js";
import { byId, sentence } from "./dom.js";
import { download } from "./downloading.js";
import { Drafting } from "./drafting.js";
import { Grid } from "./grid.js";
import { lookUp } from "./lookup.js";
import { areSame, proseOf, tagFault } from "./parts.js";
import { showProgress, showTitle } from "./progress.js";
import { Saving } from "./saving.js";
import { byDoubt, isBlank, isConfirmed } from "./segment.js";

export class Editor {
  #id;
  #opened;
  #pair;
  #segments;
  #grid;
  #saving;
  #drafting;
  #active;
  #listening = new AbortController();
  #edits = 0;
  #isByDoubt = false;
  #isOrderProvisional = false; // It was made before every segment had a draft.

  constructor(opened, pairs) {
    const { id, name, source_language: source, target_language: target } = opened.summary;
    [this.#id, this.#opened] = [id, opened];
    const served = pairs.find((own) => own.source.code === source && own.target.code === target);
    this.#pair = served ?? {
      source: { code: source, name: source },
      target: { code: target, name: target },
    };
    this.#segments = opened.sources.map((own, place) => ({ ...own, ...opened.work[place] }));
    this.#grid = new Grid(byId("segments"), this.#pair, () => this.#drafting.wake());
    this.#saving = new Saving(id, {
      saved: (edit, works) => this.#saved(edit, works),
      refused: (edit, error) => this.#refused(edit, error),
      progressed: () => this.#refresh([]),
    });
    this.#drafting = new Drafting(id, this.#segments, {
      near: () => this.#grid.near(),
      take: (work) => this.#segments[work.place].state === "draft" && this.#take(work),
      drafted: (segments) => this.#drafted(segments),
      failed: (error) => notify(sentence(error.message)),
    });
    for (const edit of this.#saving.waiting) this.#apply(edit);
    showTitle(name, this.#pair);
    const left = this.#segments[sessionStorage.getItem(`place ${id}`)];
    this.#arrange(sessionStorage.getItem(`doubtful ${id}`) === "true", left);
    this.#listen();
    this.#saving.flush();
  }

  resume() {
    this.#drafting.wake();
    this.#active.findEvidence();
    this.#catchUp();
  }

  close() {
    this.#leave();
    this.#listening.abort();
    this.#drafting.close();
    this.#grid.close();
    return this.#saving.close();
  }

  #listen() {
    const [id, segments, saving, drafting] = [
      this.#id,
      this.#segments,
      this.#saving,
      this.#drafting,
    ];
    obey({
      confirm: () => this.#confirm(),
      next: () => this.#move(1),
      previous: () => this.#move(-1),
      take: (number) => this.#active.take(number),
      code: () => this.#active.insertCode(),
      copy: () => this.#active.field.replace(this.#active.segment.source),
      revert: () => this.#revert(),
      undo: () => this.#active.field.undo(),
      redo: () => this.#active.field.redo(),
      lineBreak: () => this.#active.field.breakLine(),
      doubtful: () => this.#arrange(!this.#isByDoubt),
      lookUp: () => lookUp(this.#pair, getSelection().toString().trim(), () => this.#learnt()),
      download: () => {
        const [name, catchUp] = [this.#opened.download_name, () => this.#catchUp()];
        download({ id, name, segments, saving, drafting, catchUp });
      },
      help: () => byId("help").showModal(),
    });
    const on = (target, name, act) =>
      target.addEventListener(name, act, { signal: this.#listening.signal });
    on(byId("segments"), "click", ({ target }) => {
      const segment = segments[target.closest(".row")?.dataset.place];
      // Words that were selected with the mouse are about to be copied or looked up.
      if (segment && getSelection().isCollapsed) this.#activate(segment);
    });
    on(document, "visibilitychange", () => (document.hidden ? saving.flush() : drafting.wake()));
    on(window, "focus", () => this.#catchUp());
    on(
      window,
      "beforeunload",
      (event) => saving.waiting.length && !byId("offline").hidden && event.preventDefault(),
    );
  }

  #arrange(isByDoubt, start) {
    [this.#isByDoubt, byId("doubtful").ariaPressed] = [isByDoubt, String(isByDoubt)];
    this.#isOrderProvisional = isByDoubt && this.#drafting.missing.length > 0;
    sessionStorage.setItem(`doubtful ${this.#id}`, isByDoubt);
    const order = isByDoubt ? byDoubt(this.#segments) : this.#segments;
    start ??=
      (!isByDoubt && this.#active?.segment) || order.find((own) => !isConfirmed(own)) || order[0];
    this.#grid.arrange(order);
    if (start === this.#active?.segment) this.#grid.activate(start, this.#active.field);
    this.#activate(start);
  }

  #activate(segment) {
    if (segment !== this.#active?.segment) {
      this.#leave();
      this.#active = new Active(this.#id, segment, this.#pair, {
        takesLineBreaks: this.#opened.takes_line_breaks || proseOf(segment.source).includes("\n"),
        changed: (text) => this.#edit(segment, text),
        confirm: () => this.#confirm(),
      });
      sessionStorage.setItem(`place ${this.#id}`, segment.place);
      this.#grid.activate(segment, this.#active.field);
      this.#refresh([]);
      this.#drafting.wake();
    }
    this.#active.field.focus();
  }

  #leave() {
    if (this.#active && isBlank(this.#active.segment)) this.#edit(this.#active.segment, null);
    this.#active?.close();
  }

  #move(step) {
    const { order } = this.#grid;
    this.#activate(order[order.indexOf(this.#active.segment) + step] ?? this.#active.segment);
  }

  /** It goes on at once, so that the next keys reach the next segment. */
  #confirm() {
    const { segment, field } = this.#active;
    const isEmpty = !proseOf(field.parts).trim() && proseOf(segment.source).trim();
    segment.fault = isEmpty ? "the translation is empty" : tagFault(field.parts, segment.tags);
    if (segment.fault) return this.#refresh([segment]);
    this.#edit(segment, field.parts, true);
    if (this.#canSortAnew) return this.#arrange(true);
    const [{ order }, at] = [this.#grid, this.#grid.order.indexOf(segment)];
    const follows = (own) => own.state === "draft" && own.first_repeat === segment.first_repeat;
    const next = [...order.slice(at), ...order.slice(0, at)].find(
      (own) => !isConfirmed(own) && !follows(own),
    );
    if (next) this.#activate(next);
    else notify("Every segment is confirmed. The translation is ready to download.");
  }

  #revert() {
    const { segment, field } = this.#active;
    field.replace(segment.draft?.text ?? []); // So that it can be undone.
    this.#edit(segment, null);
  }

  #edit(segment, text, confirm = false) {
    const edit = { place: segment.place, text, confirm };
    const state = segment.state;
    this.#edits += 1;
    this.#apply(edit);
    this.#saving.add(edit);
    if (state === segment.state) this.#grid.refresh([segment]);
    else this.#refresh([segment]);
  }

  #apply({ place, text, confirm }) {
    const state = confirm ? "confirmed" : text ? "edited" : "draft";
    Object.assign(this.#segments[place] ?? {}, { text, state, fault: null });
  }

  /** The server's word on a segment counts only if nothing newer is on its way there. */
  #take({ place, state, text }) {
    if (!this.#saving.has(place)) Object.assign(this.#segments[place], { state, text });
  }

  /** Takes what was done in other tabs, so that Enter here does not put an old text back. */
  async #catchUp() {
    await this.#saving.flush();
    const edits = this.#edits;
    const works = await ask("GET", `documents/${this.#id}/edits`).catch(() => null);
    if (!works || this.#listening.signal.aborted) return;
    if (edits !== this.#edits) return this.#catchUp();
    const byPlace = new Map(works.map((own) => [own.place, own]));
    const changed = this.#segments.filter((segment) => {
      if (segment.fault) return false; // The server may have refused to save its text.
      const { state, text } = byPlace.get(segment.place) ?? { state: "draft", text: null };
      if (state === segment.state && areSame(text, segment.text)) return false;
      return Object.assign(segment, { state, text });
    });
    if (!changed.length) return;
    this.#refresh(changed);
    this.#learnt();
  }

  #saved(edit, works) {
    for (const work of works) this.#take(work);
    if (edit.confirm) this.#refresh(works.map((own) => this.#segments[own.place]));
    if (edit.confirm) this.#learnt();
    else if (!edit.text) this.#drafting.outdate([this.#segments[edit.place]]);
  }

  #refused({ place, text, confirm }, error) {
    const segment = this.#segments[place];
    notify(`Segment ${place + 1} is not ${confirm ? "confirmed" : "saved"}: ${error.message}.`);
    if (!segment || segment.text !== text || this.#listening.signal.aborted) return;
    Object.assign(segment, { state: text ? "edited" : "draft", fault: error.message });
    if (confirm && this.#active.segment.state === "draft") this.#activate(segment);
    this.#refresh([segment]);
  }

  #learnt() {
    if (this.#listening.signal.aborted) return;
    this.#drafting.outdate();
    this.#active.findEvidence();
  }

  #drafted(segments) {
    this.#refresh(segments);
    // Someone who has begun to work is not moved. For them, the order changes at the next confirming.
    const { segment } = this.#active;
    if (this.#canSortAnew && segment === this.#grid.order[0] && segment.state === "draft")
      this.#arrange(true);
  }

  get #canSortAnew() {
    return (
      this.#isOrderProvisional && !this.#drafting.missing.length && !this.#listening.signal.aborted
    );
  }

  #refresh(segments) {
    if (this.#listening.signal.aborted) return;
    this.#grid.refresh(segments);
    if (segments.includes(this.#active?.segment)) this.#active.show();
    showProgress(this.#segments, this.#drafting.missing.length, this.#saving.waiting.length > 0);
  }
}

// The segment that is being worked on, with its field and its evidence.

import { ask } from "./api.js";
import { notify } from "./dialogs.js";
import { showEvidence } from "./evidence.js";
import { Field } from "./field.js";
import { missingTags, proseOf } from "./parts.js";
import { textOf } from "./segment.js";

const PASSING_MS = 60; // A segment that is left sooner needs no evidence.

export class Active {
  #id;
  #pair;
  #evidence = null;
  #choices = [];
  #timer;

  constructor(id, segment, pair, fieldOptions) {
    [this.#id, this.segment, this.#pair] = [id, segment, pair];
    this.field = new Field({
      parts: textOf(segment) ?? [],
      tags: segment.tags,
      language: pair.target,
      label: `Translation of segment ${segment.place + 1}: ${proseOf(segment.source)}`,
      ...fieldOptions,
    });
    this.show();
    this.findEvidence();
  }

  show() {
    this.field.show(textOf(this.segment) ?? []);
    this.#choices = showEvidence(this.segment, this.#evidence, this.#pair, this.field);
  }

  findEvidence() {
    clearTimeout(this.#timer);
    const timer = setTimeout(async () => {
      const path = `documents/${this.#id}/segments/${this.segment.place}`;
      const found = await ask("GET", path).catch((error) => error);
      if (timer !== this.#timer) return;
      this.#evidence = found;
      this.show();
    }, PASSING_MS);
    this.#timer = timer;
  }

  take(number) {
    this.#choices[number - 1]?.();
  }

  /** A pair of tags goes round the selected words. */
  insertCode() {
    const { field, segment } = this;
    const [first, ...others] = missingTags(field.parts, segment.tags);
    if (first !== undefined) {
      const closing = others.find((at) => segment.tags[at].number === segment.tags[first].number);
      return field.insert(
        [first],
        field.hasSelection ? [closing].filter(Number.isInteger) : undefined,
      );
    }
    let rest = proseOf(field.parts);
    for (const placeholder of segment.placeholders) {
      if (!rest.includes(placeholder)) return field.insert([placeholder]);
      rest = rest.replace(placeholder, "");
    }
    notify("No tag or placeholder is missing.");
  }

  close() {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }
}

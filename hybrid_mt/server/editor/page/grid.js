// The list of segments. Only the blocks of rows near the window exist, so any length stays fluid.

import { element } from "./dom.js";
import { rowOf, update } from "./rows.js";

const BLOCK = 25;
const GUESSED_ROW_PX = 64;

export class Grid {
  #list;
  #pair;
  #observer;
  #blocks = new Map(); // Each block's element, with its segments.
  #rows = new Map(); // Each segment that is drawn, with its row.
  #active = null;
  #field = null;
  order = [];

  constructor(list, pair, scrolled) {
    [this.#list, this.#pair] = [list, pair];
    const seen = (entries) => {
      for (const { target, isIntersecting } of entries) {
        if (this.#blocks.has(target)) isIntersecting ? this.#draw(target) : this.#clear(target);
      }
      scrolled();
    };
    this.#observer = new IntersectionObserver(seen, { root: list, rootMargin: "600px 0px" });
  }

  arrange(order) {
    this.close();
    this.order = order;
    for (let at = 0; at < order.length; at += BLOCK) {
      const [block, segments] = [element("div", { role: "none" }), order.slice(at, at + BLOCK)];
      block.style.height = `${segments.length * GUESSED_ROW_PX}px`;
      this.#blocks.set(block, segments);
      this.#list.append(block);
      this.#observer.observe(block);
    }
  }

  /** The active segment, those after it, and then all others that are drawn. */
  near() {
    const at = this.order.indexOf(this.#active);
    return [...new Set([...this.order.slice(Math.max(at, 0), at + BLOCK), ...this.#rows.keys()])];
  }

  activate(segment, field) {
    const earlier = this.#active;
    [this.#active, this.#field] = [segment, field];
    const at = Math.floor(this.order.indexOf(segment) / BLOCK);
    // With its neighbours drawn too, the row does not move once it has been scrolled to.
    for (const block of [...this.#blocks.keys()].slice(Math.max(at - 1, 0), at + 2))
      this.#draw(block);
    this.refresh([earlier, segment]);
    const row = this.#rows.get(segment);
    const [box, view] = [row.getBoundingClientRect(), this.#list.getBoundingClientRect()];
    const isFar = box.bottom < view.top || box.top > view.bottom;
    row.scrollIntoView({ block: isFar ? "center" : "nearest" });
  }

  refresh(segments) {
    for (const segment of segments) {
      const row = this.#rows.get(segment);
      if (row) update(row, segment, this.#pair, segment === this.#active ? this.#field : null);
    }
  }

  close() {
    this.#observer.disconnect();
    this.#blocks.clear();
    this.#rows.clear();
    this.#list.replaceChildren();
  }

  #draw(block) {
    if (block.firstChild) return;
    const segments = this.#blocks.get(block);
    for (const segment of segments) this.#rows.set(segment, rowOf(segment, this.#pair));
    block.replaceChildren(...segments.map((segment) => this.#rows.get(segment)));
    block.style.height = "";
  }

  #clear(block) {
    const segments = this.#blocks.get(block);
    if (!block.firstChild || segments.includes(this.#active)) return;
    block.style.height = `${block.getBoundingClientRect().height}px`;
    block.replaceChildren();
    for (const segment of segments) this.#rows.delete(segment);
  }
}

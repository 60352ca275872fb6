// The box in which a translation is typed. Its tags can be moved and removed, but not written.

import { element, written } from "./dom.js";
import { areSame, cellsOf, joined, nodesOf, partsIn } from "./parts.js";

const UNWRITABLE = /[\0-\x08\x0b-\x1f\x85\u2028\u2029\ufdd0-\ufdef\ufffe\uffff]/g;
const ONE_STEP_MS = 700; // Typing with no longer pause is undone at once.
let clipboard = null; // What was last copied here, with its tags.

export class Field {
  #tags;
  #parts;
  #changed;
  #takesLineBreaks;
  #past = [];
  #future = [];
  #typedAt = 0;

  constructor({ parts, tags, language, label, takesLineBreaks, changed, confirm }) {
    [this.#tags, this.#changed, this.#takesLineBreaks] = [tags, changed, takesLineBreaks];
    this.element = element("div", {
      class: "field",
      contenteditable: "true",
      role: "textbox",
      "aria-label": label,
      "aria-describedby": "segment-fault",
      ...written(language),
      beforeinput: (event) => this.#beforeInput(event, confirm),
      input: () => this.#typed(),
      copy: (event) => this.#copy(event),
      cut: (event) => this.#copy(event) && this.insert([]),
      paste: (event) => this.#paste(event),
    });
    this.#draw(parts);
  }

  get parts() {
    return this.#parts;
  }

  focus() {
    if (document.activeElement === this.element) return;
    this.element.focus({ preventScroll: true });
    this.#select(Infinity);
  }

  /** For text that the translator did not write, such as a better draft. */
  show(parts) {
    if (areSame(parts, this.#parts)) return;
    const [start, end] = this.#selection();
    const length = cellsOf(this.#parts).length;
    this.#draw(parts);
    if (document.activeElement !== this.element) return;
    this.#select(start === length ? Infinity : start, end === length ? Infinity : end);
  }

  replace(parts, caret = Infinity) {
    this.#remember();
    this.#set(parts, caret);
  }

  /** In place of the selection. With `after`, the selection stays, between the two. */
  insert(before, after) {
    const [start, end] = this.#selection();
    const cells = cellsOf(this.#parts);
    const added = [...cellsOf(before), ...(after ? [...cells.slice(start, end), ...after] : [])];
    const others = (own) => own.filter((cell) => typeof cell === "string" || !added.includes(cell));
    const head = [...others(cells.slice(0, start)), ...added];
    this.replace(joined([...head, ...others(cells.slice(end))]), head.length);
  }

  get hasSelection() {
    const [start, end] = this.#selection();
    return start < end;
  }

  breakLine() {
    if (this.#takesLineBreaks) this.insert(["\n"]);
  }

  undo() {
    this.#step(this.#past, this.#future);
  }

  redo() {
    this.#step(this.#future, this.#past);
  }

  #step(from, to) {
    if (!from.length) return;
    to.push([this.#parts, this.#selection()[1]]);
    this.#set(...from.pop());
  }

  #remember() {
    this.#past.push([this.#parts, this.#selection()[1]]);
    this.#future = [];
  }

  #set(parts, caret) {
    this.#typedAt = 0;
    this.#draw(parts);
    this.element.focus({ preventScroll: true });
    this.#select(caret);
    this.#changed(parts);
  }

  #draw(parts) {
    this.#parts = parts;
    // Without the <br>, a last empty line would not be shown.
    this.element.replaceChildren(...nodesOf(parts, this.#tags), element("br"));
  }

  #beforeInput(event, confirm) {
    const type = event.inputType;
    const own = {
      historyUndo: () => this.undo(),
      historyRedo: () => this.redo(),
      insertParagraph: confirm, // A phone's keyboard sends no Enter key.
      insertLineBreak: () => this.breakLine(),
    }[type];
    if (own || /^format|Drop$|Drag$|List$/.test(type)) {
      event.preventDefault();
      own?.();
    } else {
      if (event.timeStamp - this.#typedAt > ONE_STEP_MS || !this.#typedAt) this.#remember();
      this.#typedAt = event.timeStamp;
    }
  }

  #typed() {
    this.#parts = partsIn(this.element);
    this.#changed(this.#parts);
  }

  #copy(event) {
    const [start, end] = this.#selection();
    if (start === end) return false;
    const parts = joined(cellsOf(this.#parts).slice(start, end));
    const text = parts.filter((part) => typeof part === "string").join("");
    clipboard = { parts, text, tags: this.#tags };
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
    return true;
  }

  #paste(event) {
    event.preventDefault();
    const text = event.clipboardData.getData("text/plain").replace(/\r\n?/g, "\n");
    if (clipboard?.text === text && clipboard.tags === this.#tags)
      return this.insert(clipboard.parts);
    const lines = this.#takesLineBreaks
      ? text
      : text.replace(/^\n+|\n+$/g, "").replace(/\n+/g, " ");
    if (lines) this.insert([lines.replace(UNWRITABLE, " ")]);
  }

  #selection() {
    const range = getSelection().rangeCount ? getSelection().getRangeAt(0) : null;
    if (!range || !this.element.contains(range.commonAncestorContainer)) {
      return Array(2).fill(cellsOf(this.#parts).length);
    }
    const offset = (...point) => {
      const before = new Range();
      before.setStart(this.element, 0);
      before.setEnd(...point);
      return cellsOf(partsIn(before.cloneContents())).length;
    };
    return [
      offset(range.startContainer, range.startOffset),
      offset(range.endContainer, range.endOffset),
    ];
  }

  #select(start, end = start) {
    getSelection().setBaseAndExtent(...this.#point(start), ...this.#point(end));
  }

  #point(offset) {
    const nodes = [...this.element.childNodes].filter((node) => node.nodeName !== "BR");
    for (const [at, node] of nodes.entries()) {
      const isText = node.nodeType === Node.TEXT_NODE;
      if (isText && (offset <= node.length || at === nodes.length - 1)) {
        return [node, Math.min(offset, node.length)];
      }
      if (!offset) return [this.element, at];
      offset -= isText ? node.length : 1;
    }
    return [this.element, nodes.length];
  }
}

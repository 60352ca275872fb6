// A text is a list of parts: strings of prose, and numbers that stand for the segment's tags.

import { element } from "./dom.js";

const isTag = (part) => typeof part === "number";

export const proseOf = (parts) => parts.filter((part) => !isTag(part)).join("");
export const areSame = (first, second) => JSON.stringify(first) === JSON.stringify(second);

/** One item for each tag and for each UTF-16 unit, as a caret counts them. */
export const cellsOf = (parts) => parts.flatMap((part) => (isTag(part) ? part : part.split("")));

export function joined(cells) {
  const parts = [];
  for (const cell of cells) {
    if (!isTag(cell) && typeof parts.at(-1) === "string") parts[parts.length - 1] += cell;
    else if (cell !== "") parts.push(cell);
  }
  return parts;
}

export function nodesOf(parts, tags) {
  return parts.map((part) => (isTag(part) ? chip(part, tags[part]) : part));
}

export function partsIn(parent) {
  const read = (node) => {
    if (node.nodeType === Node.TEXT_NODE) return node.data;
    return node.dataset?.tag ? Number(node.dataset.tag) : [...node.childNodes].flatMap(read);
  };
  return joined([...parent.childNodes].flatMap(read));
}

export function missingTags(parts, tags) {
  return [...tags.keys()].filter((at) => !parts.includes(at) && !tags[at].optional);
}

/** Why the file could not take these tags. The server knows a few more rules. */
export function tagFault(parts, tags) {
  const [missing] = missingTags(parts, tags);
  if (missing !== undefined) return `tag ${tags[missing].number} is missing`;
  const opened = [];
  for (const { kind, number } of parts.filter(isTag).map((at) => tags[at])) {
    if (kind === "opening") opened.push(number);
    if (kind === "closing" && opened.pop() !== number) {
      return `tag ${number} closes before it opens, or crosses another pair`;
    }
  }
  return null;
}

/** A match has {} for each tag that stands alone. */
export function partsOfMatch(target, tags) {
  const alone = [...tags.keys()].filter((at) => tags[at].kind === "alone");
  const pieces = target.split(/(\{\})/);
  return joined(pieces.map((piece) => (piece === "{}" && alone.length ? alone.shift() : piece)));
}

function chip(at, { kind, number, markup }) {
  return element("span", {
    class: `tag ${kind}`,
    contenteditable: "false",
    role: "img",
    "aria-label": kind === "alone" ? `tag ${number}` : `${kind} tag ${number}`,
    title: markup,
    "data-tag": String(at),
    "data-number": number,
  });
}

// How a memory's entry and a term look, wherever they are shown.

import { element, written } from "./dom.js";

const DIFFERENCES = { same: "span", removed: "del", added: "ins" };

export function withDifferences(match, pair) {
  const stretches = match.differences.flatMap(({ kind, text }) => {
    const words = text.trimEnd();
    return [element(DIFFERENCES[kind], {}, words), text.slice(words.length)];
  });
  return element("span", { class: "line differences", ...written(pair.source) }, stretches);
}

export function provenance(match) {
  const from = match.origin ?? (match.correction && "Correction");
  return [from, match.context, match.date?.slice(0, 10)].filter(Boolean).join(" · ");
}

export function termLine(term, pair) {
  const target = element(
    "bdi",
    { class: `term ${term.status}`, ...written(pair.target) },
    term.target,
  );
  return element(
    "span",
    { class: "line" },
    term.source && [
      element("bdi", written(pair.source), term.source),
      element("span", { class: "quiet" }, " → "),
    ],
    target,
    term.status !== "preferred" && element("span", { class: "badge" }, term.status),
    term.note && element("span", { class: "line quiet", dir: "auto" }, term.note),
  );
}

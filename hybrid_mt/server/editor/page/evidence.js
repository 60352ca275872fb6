// The panel about the active segment: its draft's origin, warnings, matches, terms and other choices.

import { keyCap } from "./commands.js";
import { byId, element, percent, sentence, written } from "./dom.js";
import { provenance, termLine, withDifferences } from "./entries.js";
import { areSame, nodesOf, partsOfMatch } from "./parts.js";
import { isConfirmed, isRated, levelOf, originOf, statusOf } from "./segment.js";

const [MOST_MATCHES, MOST_KEYS] = [3, 9];
const LEAST_SIMILARITY = 0.2; // A weaker match would only distract.

/** `found` is the server's evidence, an error, or null while it loads. Gives the numbered choices. */
export function showEvidence(segment, found, pair, field) {
  const choices = [];
  const choice = (take, ...content) => {
    const key = choices.push(take) <= MOST_KEYS && keyCap(`Ctrl+${choices.length}`);
    return element("button", { class: "choice", click: take }, key, ...content);
  };
  const target = (parts) =>
    element("span", { class: "line", ...written(pair.target) }, nodesOf(parts, segment.tags));
  const sections = [aboutDraft(segment)];
  if (found instanceof Error) {
    sections.push(element("p", { class: "fault" }, sentence(found.message)));
  } else if (!found) {
    sections.push(
      section("Matches", [element("span", { class: "skeleton", "aria-label": "Loading" })]),
    );
  } else {
    const close = found.matches.filter((own) => own.similarity >= LEAST_SIMILARITY);
    const matches = close.slice(0, MOST_MATCHES).map((match) => {
      const parts = partsOfMatch(match.target, segment.tags);
      const score = element("b", {}, percent(match.exact ? 1 : Math.min(match.similarity, 0.99)));
      const about = element("span", { class: "line quiet" }, score, provenance(match));
      return choice(() => field.replace(parts), about, withDifferences(match, pair), target(parts));
    });
    const terms = found.terms.map((term) =>
      term.status === "forbidden"
        ? element("div", { class: "choice" }, termLine(term, pair))
        : choice(() => field.insert([term.target]), termLine(term, pair)),
    );
    const others = found.translations
      .filter((parts) => !areSame(parts, segment.state === "draft" ? segment.draft?.text : null))
      .map((parts) => choice(() => field.replace(parts), target(parts)));
    sections.push(
      section("Matches", matches, "Nothing close is in the memory."),
      section("Terms", terms, "This segment has none."),
      section("Other translations", others, "There are no others."),
    );
  }
  byId("evidence").replaceChildren(...sections);
  return choices;
}

function aboutDraft(segment) {
  const { draft } = segment;
  const title = `Segment ${segment.place + 1}`;
  if (isConfirmed(segment)) return section(title, [element("p", {}, statusOf(segment)[1])]);
  if (!draft)
    return section(title, [], segment.state === "draft" ? "Drafting…" : "You wrote this yourself.");
  const meter = element("progress", {
    value: draft.confidence,
    class: levelOf(draft),
    "aria-label": "Confidence",
  });
  const origin = originOf(draft)[1];
  return section(title, [
    element(
      "p",
      {},
      segment.state === "draft" ? origin : `Edited. The draft: ${origin.toLowerCase()}`,
    ),
    isRated(draft) &&
      element("p", { class: "progress quiet" }, meter, `${percent(draft.confidence)} confidence`),
    ...draft.warnings.map((warning) => element("p", { class: "warning" }, sentence(warning))),
  ]);
}

function section(title, content, ifEmpty) {
  const body = content.length ? content : element("p", { class: "quiet" }, ifEmpty);
  return element(
    "section",
    { class: content.length ? null : "unused" },
    element("h2", {}, title),
    body,
  );
}

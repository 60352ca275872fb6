// One segment as a row: its number, its source, its translation and its state.

import { element, percent, sentence, written } from "./dom.js";
import { nodesOf, tagFault } from "./parts.js";
import { isConfirmed, isRated, levelOf, statusOf, textOf } from "./segment.js";

export function rowOf(segment, pair) {
  const about = [
    segment.context,
    segment.plural_form !== null && `plural form ${segment.plural_form}`,
  ];
  const context = about.filter(Boolean).join(" · ");
  const row = element(
    "div",
    { class: "row", role: "listitem", "data-place": String(segment.place) },
    element("span", { class: "number" }, String(segment.place + 1)),
    element(
      "div",
      { class: "source" },
      element(
        "div",
        { class: "text", ...written(pair.source) },
        nodesOf(segment.source, segment.tags),
      ),
      context && element("div", { class: "context quiet", dir: "auto" }, context),
    ),
    element("div", { class: "target" }),
    element("div", { class: "status" }),
  );
  update(row, segment, pair);
  return row;
}

/** The active row has a field, which looks after its own text. */
export function update(row, segment, pair, field) {
  const [target, status] = [row.children[2], row.children[3]];
  const text = textOf(segment);
  row.dataset.state = segment.state;
  row.ariaCurrent = field ? "true" : null;
  if (!field) {
    const nodes = text
      ? nodesOf(text, segment.tags)
      : element("span", { class: "skeleton", "aria-label": "Drafting" });
    target.replaceChildren(element("div", { class: "text", ...written(pair.target) }, nodes));
  } else {
    if (field.element.parentNode !== target)
      target.replaceChildren(field.element, ...controls(segment));
    field.element.classList.toggle("waiting", !text);
    target.querySelector(".fault").textContent = segment.fault ? sentence(segment.fault) : "";
  }
  status.replaceChildren(...badges(segment));
}

function controls(segment) {
  const button = (command, name, kind) =>
    element("button", { "data-command": command, class: kind }, name);
  return [
    element("p", { id: "segment-fault", class: "fault", role: "alert" }),
    element(
      "div",
      { class: "controls" },
      button("confirm", "Confirm", "primary"),
      segment.tags.length + segment.placeholders.length > 0 &&
        button("code", "Insert tag", "plain"),
      button("copy", "Copy source", "plain"),
    ),
  ];
}

function badges(segment) {
  const [name, meaning] = statusOf(segment) ?? [];
  if (!name) return [];
  const { draft, state } = segment;
  const kind = state === "draft" ? draft.origin : state;
  const found = [element("span", { class: `badge ${kind}`, title: meaning }, name)];
  if (state === "draft" && ["machine", "adapted", "in_file"].includes(kind) && isRated(draft)) {
    found.push(
      element(
        "span",
        { class: `confidence ${levelOf(draft)}`, title: "Confidence" },
        percent(draft.confidence),
      ),
    );
  }
  const ownFault = state === "edited" && (segment.fault ?? tagFault(segment.text, segment.tags));
  const warnings = state === "draft" ? draft.warnings : [ownFault].filter(Boolean);
  if (warnings.length && !isConfirmed(segment)) {
    const label = warnings.join("\n");
    found.push(
      element(
        "span",
        { class: "warned", role: "img", title: label, "aria-label": `Warning: ${label}` },
        "!",
      ),
    );
  }
  return found;
}

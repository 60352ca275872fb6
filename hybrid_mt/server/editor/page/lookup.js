// Looking up, adding and removing terms and the memory's entries.

import { ask, languagesOf } from "./api.js";
import { byId, element, number, pairName, showFault, written } from "./dom.js";
import { provenance, termLine } from "./entries.js";

const TYPING_MS = 150;
let pair;
let changed;
let timer;
let searches = 0;

export function lookUp(chosen, query = "", whenChanged = () => {}) {
  [pair, changed] = [chosen, whenChanged];
  byId("lookup-title").textContent = `Look up · ${pairName(pair)}`;
  byId("query").value = byId("add-term").elements.source.value = query.slice(
    0,
    byId("query").maxLength,
  );
  for (const list of ["found-terms", "found-entries"]) byId(list).replaceChildren();
  byId("lookup").showModal();
  search();
}

async function search() {
  const [own, query] = [++searches, byId("query").value.trim()];
  const fields = new URLSearchParams({ ...languagesOf(pair), query });
  try {
    const [{ terms, total }, { matches }] = await Promise.all([
      ask("GET", `terms?${fields}`),
      query ? ask("GET", `memory?${fields}`) : { matches: [] },
    ]);
    if (own !== searches) return;
    showFault(byId("lookup-fault"), null);
    const more =
      total > terms.length && `${number(total - terms.length)} more. Search to find them.`;
    const noTerms = !total && (query ? "No term has this." : "There are no terms yet.");
    const noEntries = query
      ? "Nothing close is in the memory."
      : "Search for some words of a source.";
    fill("found-terms", terms.map(termItem), more || noTerms);
    fill("found-entries", matches.map(entryItem), !matches.length && noEntries);
  } catch (error) {
    showFault(byId("lookup-fault"), error);
  }
}

/** A list that has not changed is left alone, or a late answer would undo a first press. */
function fill(list, items, remark) {
  const all = [...items, ...(remark ? [element("li", { class: "quiet" }, remark)] : [])];
  const said = (nodes) => JSON.stringify([...nodes].map((own) => own.firstChild.textContent));
  if (said(all) !== said(byId(list).children)) byId(list).replaceChildren(...all);
}

function termItem(term) {
  const { source, target } = term;
  return item(termLine(term, pair), `the term ${target}`, () =>
    change("DELETE", "terms", { source, target }),
  );
}

function entryItem(match) {
  const { source, target, context } = match;
  const content = element(
    "span",
    {},
    element("span", { class: "line differences", ...written(pair.source) }, source),
    element("span", { class: "line", ...written(pair.target) }, target),
    element("span", { class: "line quiet" }, provenance(match)),
  );
  return item(content, `the entry ${target}`, () =>
    change("DELETE", "memory", { source, target, context }),
  );
}

/** Removing cannot be undone, so it takes a second press. */
function item(content, name, remove) {
  const arm = (isArmed) => {
    button.className = isArmed ? "danger" : "plain";
    button.textContent = isArmed ? "Really remove" : "Remove";
    button.ariaLabel = `${button.textContent} ${name}`;
  };
  const button = element("button", {
    click: () => (button.className === "danger" ? remove() : arm(true)),
    blur: () => arm(false),
  });
  arm(false);
  return element("li", {}, content, button);
}

async function change(method, path, fields) {
  try {
    await ask(method, path, { ...languagesOf(pair), ...fields });
  } catch (error) {
    showFault(byId("lookup-fault"), error);
    return false;
  }
  if (method === "POST") byId("query").value = fields.source.slice(0, byId("query").maxLength);
  else byId("query").focus();
  changed();
  await search();
  return true;
}

for (const [id, path] of [
  ["add-term", "terms"],
  ["add-entry", "memory"],
]) {
  byId(id).addEventListener("submit", async (event) => {
    event.preventDefault();
    if (await change("POST", path, Object.fromEntries(new FormData(byId(id))))) byId(id).reset();
  });
}
byId("query").addEventListener("input", () => {
  clearTimeout(timer);
  timer = setTimeout(search, TYPING_MS);
});
// A search box would take the first Escape for itself.
byId("query").addEventListener(
  "keydown",
  (event) => event.key === "Escape" && byId("lookup").close(),
);

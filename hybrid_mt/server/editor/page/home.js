// Starting a translation, and the list of documents.

import { ask, languagesOf } from "./api.js";
import { agrees, notify } from "./dialogs.js";
import { byId, element, number, pairName, sentence, showFault } from "./dom.js";

const MOST_BYTES = 50e6;
const WORDS_IN_NAME = 5;
const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
let pairs = [];

export const chosenPair = () => pairs[byId("pair").selectedIndex];

export function showHome(documents, served) {
  const chosen = byId("pair").value;
  pairs = served;
  byId("pair").replaceChildren(
    ...pairs.map(pairName).map((name) => new Option(name, name, false, name === chosen)),
  );
  byId("documents").replaceChildren(...documents.map(listed));
  showFault(byId("new-fault"), null);
  byId("pasted").focus();
}

function listed(summary) {
  const { name, confirmed_count: done, segment_count: total } = summary;
  const languages = `${summary.source_language} → ${summary.target_language}`;
  const about = [summary.kind, languages, WHEN.format(new Date(summary.changed))].join(" · ");
  const item = element(
    "li",
    {},
    element(
      "a",
      { href: `#${summary.id}` },
      element("bdi", {}, name),
      element("span", { class: "quiet" }, about),
    ),
    element(
      "span",
      { class: "progress" },
      element("progress", { value: done, max: total, "aria-label": "Confirmed" }),
      element("span", { class: "quiet" }, `${number(done)} of ${number(total)}`),
    ),
    element(
      "button",
      { class: "plain", "aria-label": `Delete ${name}`, click: () => remove(summary, item) },
      "Delete",
    ),
  );
  return item;
}

async function remove({ id, name }, item) {
  const text = `${name} and your work on it will be deleted. What you confirmed stays in the memory.`;
  if (!(await agrees("Delete this document?", text, "Delete"))) return;
  try {
    await ask("DELETE", `documents/${id}`);
  } catch (error) {
    if (error.status !== 404) return notify(sentence(error.message));
  }
  item.remove();
  byId("pasted").focus();
}

async function add(file, format = "") {
  if (byId("new").ariaBusy) return false;
  const form = new FormData();
  for (const field of Object.entries(languagesOf(chosenPair()))) form.append(...field);
  form.append("format", format);
  form.append("file", file);
  showFault(byId("new-fault"), null);
  setBusy(`Reading ${file.name}…`);
  try {
    if (file.size > MOST_BYTES)
      throw new Error(`a document may have at most ${MOST_BYTES / 1e6} MB`);
    location.hash = (await ask("POST", "documents", form)).id;
    return true;
  } catch (error) {
    showFault(byId("new-fault"), error);
    return false;
  } finally {
    setBusy("");
  }
}

function setBusy(status) {
  byId("new").ariaBusy = status ? "true" : null;
  byId("new-status").textContent = status;
}

byId("new").addEventListener("submit", async (event) => {
  event.preventDefault();
  const text = byId("pasted").value;
  if (!text.trim())
    return showFault(byId("new-fault"), new Error("paste some text, or open a file"));
  const words = text.match(/[\p{L}\p{M}\p{N}]+/gu) ?? ["text"];
  const name = [...words.slice(0, WORDS_IN_NAME).join(" ")].slice(0, 40).join("");
  if (await add(new File([text], `${name}.txt`), "text")) byId("pasted").value = "";
});
byId("pasted").addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) byId("new").requestSubmit();
});
byId("choose").addEventListener("click", () => byId("file").click());
byId("file").addEventListener("change", async ({ target }) => {
  if (target.files.length) await add(target.files[0]);
  target.value = "";
});
for (const name of ["dragover", "dragleave", "drop"]) {
  addEventListener(name, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault(); // Or else the browser would leave the page to show the file.
    byId("new").classList.toggle("dropping", name === "dragover");
    const [file] = event.dataTransfer.files;
    if (name === "drop" && file && !byId("home").hidden) add(file);
  });
}

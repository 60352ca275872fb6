// Shows the list of documents, or the one that the address names.

import { ask, connection } from "./api.js";
import { obey } from "./commands.js";
import { notify } from "./dialogs.js";
import { byId, sentence } from "./dom.js";
import { Editor } from "./editor.js";
import { chosenPair, showHome } from "./home.js";
import { lookUp } from "./lookup.js";

const VIEWS = ["waiting", "failure", "home", "editor"];
let editor = null;
let visits = 0;

function show(view) {
  for (const own of VIEWS) byId(own).hidden = own !== view;
  document.body.dataset.view = view;
}

async function route() {
  const visit = ++visits;
  const id = location.hash.slice(1);
  const closing = editor?.close();
  editor = null;
  obey({});
  notify("");
  show("waiting");
  document.title = "hybrid-mt";
  try {
    await closing;
    const path = id ? `documents/${encodeURIComponent(id)}` : "documents";
    const [pairs, found] = await Promise.all([ask("GET", "pairs"), ask("GET", path)]);
    if (visit !== visits) return;
    show(id ? "editor" : "home");
    if (id) {
      editor = new Editor(found, pairs);
    } else {
      showHome(found, pairs);
      obey({ lookUp: () => lookUp(chosenPair()) });
    }
  } catch (error) {
    if (visit !== visits) return;
    byId("failure-cause").textContent = sentence(error.message);
    show("failure");
  }
}

addEventListener("hashchange", route);
byId("retry").addEventListener("click", route);
connection.addEventListener("online", () =>
  editor ? editor.resume() : byId("failure").hidden || route(),
);
route();

// Every command with its keys. The buttons, the keyboard and the list of keys all read this.

import { byId, element } from "./dom.js";

const IS_APPLE = /Mac|iPhone|iPad/.test(navigator.platform);
// A name, what it does, its keys, and its name at the foot of the page.
const COMMANDS = [
  [
    "confirm",
    "Confirm, and go to the next unconfirmed segment",
    ["Enter", "Ctrl+Enter"],
    "Confirm",
  ],
  ["next", "Next segment", ["Alt+↓", "Ctrl+↓"], "Next"],
  ["previous", "Previous segment", ["Alt+↑", "Ctrl+↑"], "Previous"],
  ["take", "Take a numbered match, term or other translation", ["Ctrl+1…9"], "Take"],
  ["code", "Insert the next missing tag or placeholder", ["F9", "Ctrl+,"], "Insert tag"],
  ["copy", "Copy the source", ["Ctrl+I"], "Copy source"],
  ["revert", "Go back to the draft", ["Ctrl+B"]],
  ["undo", "Undo", ["Ctrl+Z"]],
  ["redo", "Redo", ["Ctrl+Shift+Z", "Ctrl+Y"]],
  ["lineBreak", "Break the line, where the file allows it", ["Shift+Enter"]],
  ["doubtful", "Put the doubtful segments first, or back", ["Ctrl+D"]],
  ["lookUp", "Look up the selected words, or add a term", ["Ctrl+K"]],
  ["download", "Download the translation", ["Ctrl+S"]],
  ["help", "Show these keys", ["F1"], "All keys"],
];
const ONLY_IN_FIELD = ["confirm", "undo", "redo", "lineBreak"];
const ARROWS = { ArrowDown: "↓", ArrowUp: "↑" };
let actions = {};

/** Takes a function for each command that the current view has. */
export function obey(given) {
  actions = given;
}

export function keyCap(keys) {
  // A Mac keeps Cmd with a digit for its tabs.
  const shown =
    IS_APPLE && !/\+\d/.test(keys) ? keys.replace("Ctrl", "⌘").replace("Alt", "⌥") : keys;
  return element("kbd", {}, shown);
}

function keysOf(event) {
  let key = ARROWS[event.key] ?? event.key;
  // A digit needs Shift on a French keyboard, and an Arabic one has no Latin letters.
  if (/^Digit[1-9]$/.test(event.code)) key = "1…9";
  else if (/^Key/.test(event.code)) key = /^[ -~]$/.test(key) ? key.toUpperCase() : event.code[3];
  const held = [
    (event.ctrlKey || event.metaKey) && "Ctrl",
    event.altKey && "Alt",
    event.shiftKey && "Shift",
  ];
  return [...held.filter(Boolean), key].join("+");
}

addEventListener("keydown", (event) => {
  if (event.isComposing || !event.key || document.querySelector("dialog[open]")) return;
  const keys = keysOf(event);
  const [name] = COMMANDS.find((own) => own[2].includes(keys)) ?? [];
  if (!actions[name] || (ONLY_IN_FIELD.includes(name) && !event.target.isContentEditable)) return;
  event.preventDefault();
  if (!(event.repeat && name === "confirm")) actions[name](Number(event.code.at(-1)));
});
addEventListener("click", (event) => {
  actions[event.target.closest("[data-command]")?.dataset.command]?.();
});
// A button must not take the selection that its command works on.
addEventListener("mousedown", (event) => {
  if (event.target.closest("[data-command], #evidence button")) event.preventDefault();
});

for (const [name, meaning, keys, hint] of COMMANDS) {
  byId("shortcuts").append(element("dt", {}, meaning), element("dd", {}, keys.map(keyCap)));
  if (hint) byId("hints").append(element("span", {}, keyCap(keys[0]), hint));
  for (const button of document.querySelectorAll(`[data-command=${name}]`)) {
    button.title = `${meaning} (${keyCap(keys[0]).textContent})`;
  }
}

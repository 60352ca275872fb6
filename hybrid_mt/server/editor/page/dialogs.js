// Short notices, and questions that wait for an answer.

import { byId } from "./dom.js";

const NOTICE_MS = 6000;
let noticeTimer;

export function notify(text) {
  byId("notice").textContent = text;
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => byId("notice").replaceChildren(), NOTICE_MS);
}

export function agrees(title, text, action) {
  const dialog = byId("question");
  byId("question-title").textContent = title;
  byId("question-text").textContent = text;
  byId("agree").textContent = action;
  byId("agree").onclick = () => dialog.close("yes");
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === "yes")));
}

export function askForKey(wasWrong) {
  const [dialog, input] = [byId("key"), byId("key-text")];
  byId("key-fault").hidden = !wasWrong;
  input.value = "";
  dialog.onclose = () => dialog.open || dialog.showModal(); // Nothing works without it.
  dialog.showModal();
  return new Promise((resolve) => {
    byId("key-form").onsubmit = (event) => {
      event.preventDefault();
      dialog.onclose = null;
      dialog.close();
      resolve(input.value.trim());
    };
  });
}

for (const button of document.querySelectorAll("[data-closes]")) {
  button.addEventListener("click", () => button.closest("dialog").close());
}

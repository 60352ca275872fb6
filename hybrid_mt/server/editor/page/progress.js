// The document's name and how far the work has got.

import { byId, number, pairName } from "./dom.js";
import { isConfirmed } from "./segment.js";

export function showTitle(name, pair) {
  document.title = `${name} · hybrid-mt`;
  byId("name").textContent = name;
  byId("languages").textContent = pairName(pair);
}

export function showProgress(segments, undrafted, isSaving) {
  const [done, total] = [segments.filter(isConfirmed).length, segments.length];
  Object.assign(byId("progress"), { max: total, value: done });
  byId("count").textContent = `${number(done)} of ${number(total)} confirmed`;
  const drafting = undrafted ? `Drafting, ${number(undrafted)} to go · ` : "";
  byId("activity").textContent = drafting + (isSaving ? "Saving…" : "Saved");
}

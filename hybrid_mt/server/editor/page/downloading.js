// Saving the translated file. A plain link could not send the key.

import { fetchFile } from "./api.js";
import { notify } from "./dialogs.js";
import { byId, element, number, sentence } from "./dom.js";
import { tagFault } from "./parts.js";
import { isConfirmed, textOf } from "./segment.js";

const KEPT_MS = 60_000; // The browser reads the blob some time after the click.

export async function download({ id, name, segments, saving, drafting, catchUp }) {
  const button = byId("download");
  if (button.ariaBusy) return;
  [button.ariaBusy, button.textContent] = ["true", "Preparing…"];
  try {
    await catchUp();
    const file = await drafting.whileSettled(() =>
      saving.flush().then(() => fetchFile(`documents/${id}/file`)),
    );
    const address = URL.createObjectURL(file);
    element("a", { href: address, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(address), KEPT_MS);
    notify(`Downloaded ${name}. ${remarks(segments)}`);
  } catch (error) {
    notify(sentence(error.message));
  } finally {
    [button.ariaBusy, button.textContent] = [null, "Download"];
  }
}

function remarks(segments) {
  const open = segments.filter((own) => !isConfirmed(own));
  const faulty = open.find((own) => own.fault || tagFault(textOf(own) ?? own.source, own.tags));
  if (faulty)
    return `Segment ${faulty.place + 1} has a fault, so the file may not have it as you wrote it.`;
  if (!open.length) return "";
  return open.length > 1
    ? `${number(open.length)} segments are not confirmed.`
    : "1 segment is not confirmed.";
}

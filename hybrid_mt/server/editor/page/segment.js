// What follows from a segment's state.

import { proseOf } from "./parts.js";

const ORIGINS = {
  machine: ["MT", "Machine translation"],
  adapted: ["MT+TM", "Machine translation that follows the memory"],
  replaced: ["Near exact", "From the memory, with other numbers or codes"],
  exact: ["Exact", "Exact match from the memory"],
  in_context: ["In context", "Exact match from the memory, in the same context"],
  in_file: ["To review", "From the file, where it awaits review"],
};
const STATES = {
  edited: ["Edited", "Edited, and not yet confirmed"],
  confirmed: ["Confirmed", "Confirmed"],
  repeat: ["Repeat", "Confirmed through a segment with the same source"],
};
const [LOW, HIGH] = [0.4, 0.7];

export const isConfirmed = ({ state }) => state === "confirmed" || state === "repeat";
export const isBlank = ({ state, text }) => state === "edited" && !proseOf(text).trim();
export const needsDraft = (segment) => segment.state === "draft" && !segment.is_fresh;

/** Null until it has a draft. */
export const textOf = (segment) => segment.text ?? segment.draft?.text ?? null;

/** The file's own translation has a confidence only where the engine gives the same. */
export const isRated = (draft) => draft.origin !== "in_file" || draft.confidence > 0;

/** A short name and a long one. */
export const originOf = (draft) => ORIGINS[draft.origin] ?? ORIGINS.machine;
export const statusOf = (segment) =>
  STATES[segment.state] ?? (segment.draft && originOf(segment.draft));

export const levelOf = ({ confidence }) =>
  confidence < LOW ? "low" : confidence < HIGH ? "middle" : "high";

/** The least confident come first, and the confirmed last. Warnings lower confidence already. */
export function byDoubt(segments) {
  const trust = (own) => (isConfirmed(own) ? 3 : (own.draft?.confidence ?? 2));
  return segments.toSorted((first, second) => trust(first) - trust(second));
}

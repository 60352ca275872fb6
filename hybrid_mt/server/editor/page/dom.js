// Building elements. A string always becomes text, and never markup.

export const byId = (id) => document.getElementById(id);

export function element(name, attributes = {}, ...children) {
  const made = document.createElement(name);
  for (const [key, value] of Object.entries(attributes)) {
    if (typeof value === "function") made.addEventListener(key, value);
    else if (value !== undefined && value !== null) made.setAttribute(key, value);
  }
  made.append(...children.flat().filter(Boolean));
  return made;
}

/** The attributes of an element whose text is in this language. */
export const written = (language) => ({
  lang: language.code.replaceAll("_", "-"),
  dir: language.right_to_left ? "rtl" : "ltr",
});

export const pairName = (pair) => `${pair.source.name} → ${pair.target.name}`;
export const number = (count) => count.toLocaleString("en");
export const percent = (share) => `${Math.round(100 * share)}%`;

/** The server's causes start small and have no stop. Some start with a file's name. */
export function sentence(cause) {
  const text = cause.replace(/^[a-z](?=[a-z]*:? )/, (letter) => letter.toUpperCase());
  return /[.!?]$/.test(text) ? text : `${text}.`;
}

export function showFault(place, error) {
  place.hidden = !error;
  place.textContent = error ? sentence(error.message) : "";
}

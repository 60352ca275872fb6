// Shows the sentences on which two systems differ most. Users' text only ever becomes text nodes.
"use strict";

const PAGE_SIZE = 10;
const SHORT_LENGTH = 40; // In characters. One word can move a shorter sentence's score a long way.
const MOST_CELLS = 1e6; // Comparing longer texts word by word would stall the page.

const byId = (id) => document.getElementById(id);

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

async function unpack(base64) {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).json();
}

const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });

// Each word or mark, with the spaces before it.
function wordsOf(text) {
  const words = [];
  let space = "";
  for (const { segment } of segmenter.segment(text)) {
    if (segment.trim()) {
      words.push({ space, text: segment, differs: true });
      space = "";
    } else {
      space += segment;
    }
  }
  return words;
}

// Clears `differs` on the longest sequence of words that both have.
function align(first, second) {
  if (first.length * second.length > MOST_CELLS) return;
  const common = Array.from({ length: first.length + 1 }, () => new Uint16Array(second.length + 1));
  for (let i = first.length - 1; i >= 0; i--) {
    for (let j = second.length - 1; j >= 0; j--) {
      const same = first[i].text === second[j].text;
      common[i][j] = same ? common[i + 1][j + 1] + 1 : Math.max(common[i + 1][j], common[i][j + 1]);
    }
  }
  for (let i = 0, j = 0; i < first.length && j < second.length; ) {
    if (first[i].text === second[j].text) first[i++].differs = second[j++].differs = false;
    else if (common[i + 1][j] >= common[i][j + 1]) i++;
    else j++;
  }
}

function marked(words) {
  const parts = [];
  words.forEach((word, at) => {
    if (!word.differs) parts.push(word.space + word.text);
    else if (words[at - 1]?.differs) parts.at(-1).append(word.space + word.text);
    else parts.push(word.space, element("mark", "", word.text));
  });
  return parts;
}

function card(study, sentence, pair) {
  const [source, target] = study.languages;
  const words = pair.map((system) => wordsOf(sentence.translations[system]));
  align(...words);
  const row = (className, label, language, parts, score = "") => {
    const text = element("span", "words", ...parts);
    text.lang = language;
    // A translation may start with a copied word in another script, so it follows the reference.
    if (!score) text.dir = "auto";
    const cells = [element("span", "label", label), text, element("span", "score", score)];
    return element("div", className, ...cells);
  };
  const outputs = pair.map((system, side) => {
    const score = sentence.scores[system].toFixed(0);
    return row(["first", "second"][side], study.systems[system], target, marked(words[side]), score);
  });
  const place = [sentence.domain, `line ${sentence.line}`].filter(Boolean).join(", ");
  return element(
    "article",
    "",
    element("header", "", element("span", "", place), element("span", "", "chrF")),
    row("source", "Source", source, [sentence.source]),
    row("reference", "Reference", target, [sentence.reference]),
    ...outputs,
  );
}

function showWins(study, sentences, pair, side) {
  const [winner, loser] = side ? [pair[1], pair[0]] : pair;
  const lead = (own) => {
    const length = own.reference.length;
    return ((own.scores[winner] - own.scores[loser]) * length) / (length + SHORT_LENGTH);
  };
  const wins = sentences.filter((own) => own.scores[winner] > own.scores[loser]);
  wins.sort((one, other) => lead(other) - lead(one));
  const count = element("small", "", ` on ${wins.length.toLocaleString("en")}`);
  const list = element("div", "");
  const more = element("button", "", "Show more");
  more.onclick = () => {
    const next = wins.slice(list.children.length, list.children.length + PAGE_SIZE);
    list.append(...next.map((own) => card(study, own, pair)));
    more.hidden = list.children.length === wins.length;
  };
  more.onclick();
  const title = element("h3", "", `${study.systems[winner]} scores higher`, count);
  byId(side ? "second-wins" : "first-wins").replaceChildren(title, list, more);
  return wins.length;
}

function show(study) {
  const pair = ["first", "second"].map((id) => study.systems.indexOf(byId(id).value));
  const domain = byId("domain")?.value;
  const query = byId("query").value.toLowerCase();
  const textsOf = (own) => [own.source, own.reference, ...pair.map((at) => own.translations[at])];
  const sentences = study.sentences.filter(
    (own) =>
      (!domain || own.domain === domain) &&
      textsOf(own).some((text) => text.toLowerCase().includes(query)),
  );
  const decided = showWins(study, sentences, pair, 0) + showWins(study, sentences, pair, 1);
  const [total, ties] = [sentences.length, sentences.length - decided].map((count) =>
    count.toLocaleString("en"),
  );
  byId("tally").textContent = `They score the same on ${ties} of ${total} sentences.`;
}

unpack(byId("sentences").dataset.packed).then((study) => {
  byId("choice").oninput = () => show(study);
  for (const link of document.querySelectorAll("a[data-first]")) {
    link.onclick = () => {
      byId("first").value = link.dataset.first;
      byId("second").value = link.dataset.second;
      show(study);
    };
  }
  show(study);
});

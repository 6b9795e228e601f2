"use strict";

const byId = (id) => document.getElementById(id);
const page = JSON.parse(byId("page").textContent);
const questions = [...document.querySelectorAll("fieldset[data-column]")];
const columns = questions.map((question) => question.dataset.column);
// Longer than a double tap, and shorter than anyone needs to read a sentence.
const REST_MILLISECONDS = 400;

let person = "";
// Every answer given, in order, as [item, question, value]. Undo takes the last one off.
let answers = [];
let isRenaming = false;
let isUnsaved = false;
let shownItem = null;
let restTimer = null;

// Remembering

const storageKey = (key) => `sentprune/${page.batch}/${page.number}/${key}`;
const answersKey = (name) => `answers/${name.toLowerCase()}`;
const unstored = new Map();

function recall(key, otherwise) {
  try {
    const value = unstored.has(key) ? unstored.get(key) : JSON.parse(localStorage.getItem(storageKey(key)));
    return value ?? otherwise;
  } catch {
    return otherwise;
  }
}

function remember(key, value) {
  try {
    localStorage.setItem(storageKey(key), JSON.stringify(value));
    unstored.delete(key);
  } catch {
    unstored.set(key, value);
    byId("no-storage").hidden = false;
    isUnsaved = true;
  }
}

// Showing

function standing(given = answers) {
  const values = page.items.map(() => columns.map(() => ""));
  for (const [item, question, value] of given) values[item][question] = value;
  const open = values.findIndex((row) => row.includes(""));
  return { values, current: open < 0 ? values.length : open };
}

function fitSentences() {
  const item = byId("item");
  for (const fit of [1, 0.92, 0.84, 0.76, 0.68]) {
    item.style.setProperty("--fit", fit);
    if (item.scrollHeight <= item.clientHeight) break;
  }
}

function showItem({ parts, shorter }) {
  // The parts alternate: kept, struck out, kept.
  const nodes = parts.map((part, index) => {
    if (index % 2 === 0) return part;
    return Object.assign(document.createElement("del"), { textContent: part });
  });
  byId("original").replaceChildren(...nodes);
  byId("shorter").textContent = shorter;
  byId("item").scrollTop = 0;
}

function showScreen(screen) {
  const appears = byId(screen).hidden;
  for (const id of ["welcome", "work", "done"]) byId(id).hidden = id !== screen;
  for (const id of ["count", "undo", "save-early", "tools"]) byId(id).hidden = screen === "welcome";
  if (!appears) return;
  scrollTo(0, 0);
  byId(screen === "welcome" ? "name" : screen).focus({ preventScroll: true });
}

function show(status = "") {
  const { values, current } = standing();
  const total = values.length;
  showScreen(!person || isRenaming ? "welcome" : current < total ? "work" : "done");
  byId("go").textContent = isRenaming ? "Go on" : "Start";
  byId("who").textContent = person;
  byId("status").textContent = status;
  byId("undo").disabled = answers.length === 0;
  byId("progress").value = values.filter((row) => !row.includes("")).length;
  byId("count").textContent = `${Math.min(current + 1, total)} of ${total}`;
  if (byId("work").hidden) return;
  if (shownItem !== current) showItem(page.items[current]);
  shownItem = current;
  fitSentences();
  questions.forEach((question, index) => {
    question.classList.toggle("next", index === values[current].indexOf(""));
    for (const button of question.querySelectorAll(".scale button")) {
      button.setAttribute("aria-pressed", button.value === values[current][index]);
    }
  });
}

// Answering

function answer(button) {
  const { values, current } = standing();
  const question = questions.indexOf(button.closest("fieldset"));
  if (values[current][question] === button.value) return;
  answers.push([current, question, button.value]);
  remember(answersKey(person), answers);
  show(`Last answer: ${button.dataset.label}`);
}

function undo() {
  if (!answers.pop()) return;
  remember(answersKey(person), answers);
  show("The last answer was taken back.");
}

// The second half of a double tap must not land on what the first half brought up.
function rest() {
  const buttons = document.querySelectorAll(".choices button, #undo, .link");
  const setResting = (state) => buttons.forEach((button) => button.setAttribute("aria-disabled", state));
  setResting(true);
  clearTimeout(restTimer);
  restTimer = setTimeout(() => setResting(false), REST_MILLISECONDS);
}

function press(event) {
  const button = event.currentTarget;
  const isPointer = event.detail > 0;
  const isDoubleClick = event.detail > 1 && event.pointerType === "mouse";
  if (!isPointer || !(isDoubleClick || button.getAttribute("aria-disabled") === "true")) {
    const before = standing().current;
    if (button.id === "undo") undo();
    else answer(button);
    if (isPointer && (button.id === "undo" || standing().current !== before)) rest();
  }
  // A button that kept the focus would answer again on Space or Enter.
  if (isPointer) byId(byId("work").hidden ? "done" : "work").focus({ preventScroll: true });
}

// A key counts as the letter or digit that it types. If it types neither, as on a Russian layout
// or in the top row of a French one, it counts as the key in its place on a US keyboard.
function meaning({ key, code }) {
  const isNamed = key.length > 1 && code.startsWith("Numpad");
  const place = /^[a-z0-9]$/i.test(key) || isNamed ? null : /^(?:Key|Digit|Numpad)(.)$/.exec(code);
  return place ? place[1] : key.toUpperCase();
}

function type(event) {
  if (!byId("welcome").hidden || event.ctrlKey || event.metaKey || event.altKey) return;
  const key = meaning(event);
  const choices = byId("work").hidden ? [] : [...document.querySelectorAll(".next button")];
  const chosen = choices.find((button) => button.value === key);
  const undoes = key === "U" || key === "BACKSPACE";
  const wouldScroll = key === " " && event.target === byId("work");
  if (chosen || undoes || wouldScroll || (event.repeat && key === "ENTER")) event.preventDefault();
  // A key that is held down would answer questions unseen.
  if (event.repeat) return;
  if (chosen) answer(chosen);
  else if (undoes) undo();
}

// Who is answering

function resume(name, status) {
  person = name;
  answers = person ? recall(answersKey(person), []) : [];
  show(status);
}

function become(name, status) {
  isRenaming = false;
  remember("person", name);
  resume(name, status);
}

function rename(name) {
  const [from, to] = [answersKey(person), answersKey(name)];
  if (from === to) return become(name);
  if (recall(to, []).length) return show(`${name} already has answers in this browser. Choose another name.`);
  remember(to, answers);
  become(name);
  if (!unstored.has(to) || unstored.has(from)) remember(from, null);
}

// The saved file

function cell(value) {
  // A spreadsheet would run text that starts like a formula.
  const text = String(value).replace(/^(?='*\s*[=+\-@])/, "'");
  return `"${text.replaceAll('"', '""')}"`;
}

function save() {
  const { values, current } = standing();
  const header = ["version", "batch", "page", "name", "item", ...columns, "original", "shorter"];
  const rows = page.items.map(({ parts, shorter }, index) => [
    page.version, page.batch, page.number, person, index + 1, ...values[index], parts.join(""), shorter,
  ]);
  const text = [header, ...rows].map((row) => `${row.map(cell).join(",")}\r\n`).join("");
  // The byte-order mark tells Excel that the file is UTF-8.
  const href = URL.createObjectURL(new Blob(["\ufeff", text], { type: "text/csv" }));
  const unfinished = current < values.length ? "-unfinished" : "";
  const download = `${page.stem}-${person.replace(/[^\p{L}\p{M}\p{N}]+/gu, "-")}${unfinished}.csv`;
  Object.assign(document.createElement("a"), { href, download }).click();
  isUnsaved = false;
  show(`Look for ${download} among your downloads.`);
}

// The rows under the header, as objects. A spreadsheet may have saved them with another separator.
function readRows(text) {
  const separator = /batch"?\s*([,;\t|])/i.exec(text)?.[1] ?? ",";
  const field = new RegExp(`(?:"((?:[^"]|"")*)"|([^${separator}\r\n]*))([${separator}]|\r\n?|\n|$)`, "g");
  const rows = [[]];
  for (const [, quoted, bare, end] of text.matchAll(field)) {
    rows.at(-1).push((quoted?.replaceAll('""', '"') ?? bare).trim());
    if (end !== separator) rows.push([]);
  }
  const lowered = (row) => row.map((name) => name.toLowerCase());
  const start = rows.findIndex((row) => ["batch", "item", ...columns].every((name) => lowered(row).includes(name)));
  if (start < 0) return [];
  const named = (row) => Object.fromEntries(lowered(rows[start]).map((name, index) => [name, row[index] ?? ""]));
  return rows.slice(start + 1).map(named).filter((row) => row.batch);
}

// Undo a spreadsheet's number formats.
const plain = (text = "") => text.replace(/(\d)[.,]0{1,2}$/, "$1").replace(/(\d)[,.'\s](\d{3})$/, "$1$2");

function readAnswers(rows) {
  if (!rows.length) throw new Error("it holds no answers");
  const given = rows.flatMap((row) => {
    if (Number(plain(row.version)) > page.version) throw new Error("a later version saved it");
    if (row.batch.toLowerCase() !== page.batch || Number(plain(row.page)) !== page.number) {
      throw new Error("it was saved from another page");
    }
    if (row.name !== rows[0].name) throw new Error("it holds more than one name");
    const item = Number(plain(row.item)) - 1;
    if (!page.items[item]) throw new Error(`this page has no item ${row.item}`);
    return columns.flatMap((column, question) => {
      const written = plain(row[column]).toUpperCase();
      if (!written) return [];
      const button = [...questions[question].querySelectorAll("button")]
        .find(({ value, dataset }) => [value, dataset.label.toUpperCase()].includes(written));
      if (!button) throw new Error(`item ${row.item} has the answer "${row[column]}"`);
      return [[item, question, button.value]];
    });
  });
  return given.sort((a, b) => a[0] - b[0] || a[1] - b[1]);
}

function readName({ name = "" }) {
  // In another encoding than Unicode the ids and answers survive, but a name may not.
  const found = name && !name.includes("\ufffd") ? name.replace(/^'(?='*\s*[=+\-@])/, "") : "";
  const known = found || person || byId("name").value.trim();
  if (!known) throw new Error("its name cannot be read. Type your name, then load it again");
  return known;
}

async function load(file) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const rows = readRows(new TextDecoder({ 0xff: "utf-16le", 0xfe: "utf-16be" }[bytes[0]]).decode(bytes));
  const loaded = readAnswers(rows);
  const name = readName(rows[0]);
  // What this browser already holds is added to, and replaced only with consent.
  const held = recall(answersKey(name), []);
  const { values } = standing(held);
  const fresh = loaded.filter(([item, question]) => !values[item][question]);
  const other = loaded.filter(([item, question, value]) => ![value, ""].includes(values[item][question]));
  const replaces = other.length > 0
    && confirm(`The file and this browser differ on ${other.length} of the answers. Use the file's?`);
  remember(answersKey(name), [...held, ...(replaces ? other : []), ...fresh]);
  become(name, `Loaded the answers of ${name} from ${file.name}.`);
}

// Wiring

byId("start").addEventListener("submit", (event) => {
  event.preventDefault();
  (isRenaming ? rename : become)(byId("name").value.trim());
});
byId("go").addEventListener("click", (event) => event.detail > 0 && rest());
byId("rename").addEventListener("click", () => {
  isRenaming = true;
  byId("name").value = person;
  show("Your answers stay, under the name that you give.");
  byId("name").scrollIntoView({ block: "center" });
});
byId("switch").addEventListener("click", () => {
  byId("name").value = "";
  become("", `The answers of ${person} stay in this browser, under that name.`);
});
byId("load").addEventListener("click", () => byId("file").click());
byId("file").addEventListener("change", async ({ target }) => {
  const [file] = target.files;
  if (file) await load(file).catch((error) => show(`${file.name} was not loaded: ${error.message}.`));
  target.value = "";
  byId("load").blur();
});
for (const button of document.querySelectorAll("[data-save]")) {
  button.addEventListener("click", (event) => event.detail < 2 && save());
}
for (const button of document.querySelectorAll(".choices button, #undo")) button.addEventListener("click", press);
addEventListener("keydown", type);
addEventListener("resize", fitSentences);
// The same page in a second tab must not write over this one's answers with older ones.
addEventListener("storage", ({ key, newValue }) => {
  const wasRenamed = key === storageKey(answersKey(person)) && newValue === "null";
  resume(wasRenamed ? recall("person", "") : person);
});
addEventListener("beforeunload", (event) => {
  if (isUnsaved) event.preventDefault();
});

resume(recall("person", ""));

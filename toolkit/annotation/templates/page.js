"use strict";

const byId = (id) => document.getElementById(id);
const page = JSON.parse(byId("page").textContent);
const questions = [...document.querySelectorAll("fieldset[data-column]")];
const columns = questions.map((question) => question.dataset.column);
const prefix = `sentprune/${page.batch}/${page.number}`;

let person = "";
// Every answer given, in order, as [item, question, value]. Undo takes the last one off.
let answers = [];
let isUnsaved = false;

function recall(key, otherwise) {
  try {
    return JSON.parse(localStorage.getItem(`${prefix}/${key}`)) ?? otherwise;
  } catch {
    return otherwise;
  }
}

function remember(key, value) {
  try {
    localStorage.setItem(`${prefix}/${key}`, JSON.stringify(value));
  } catch {
    byId("no-storage").hidden = false;
    isUnsaved = true;
  }
}

const answersKey = () => `answers/${person.toLowerCase()}`;

function standing() {
  const values = page.items.map(() => columns.map(() => ""));
  for (const [item, question, value] of answers) values[item][question] = value;
  const open = values.findIndex((row) => row.includes(""));
  return { values, current: open < 0 ? values.length : open };
}

function showItem({ parts, shorter }) {
  // The parts alternate: kept, struck out, kept.
  const nodes = parts.map((part, index) => {
    if (index % 2 === 0) return part;
    return Object.assign(document.createElement("del"), { textContent: part });
  });
  byId("original").replaceChildren(...nodes);
  byId("shorter").textContent = shorter;
}

let shownItem = null;

function show(status = "") {
  const { values, current } = standing();
  const total = values.length;
  const screen = !person ? "welcome" : current < total ? "work" : "done";
  for (const id of ["welcome", "work", "done"]) {
    const appears = id === screen && byId(id).hidden;
    byId(id).hidden = id !== screen;
    if (appears && person) byId(id).focus({ preventScroll: true });
  }
  for (const id of ["count", "tools"]) byId(id).hidden = !person;
  byId("save-early").hidden = screen !== "work";
  byId("who").textContent = person;
  byId("status").textContent = status;
  byId("undo").disabled = answers.length === 0;
  byId("progress").value = current;
  byId("count").textContent = `${Math.min(current + 1, total)} of ${total}`;
  if (screen !== "work") return;
  if (shownItem !== current) {
    showItem(page.items[current]);
    scrollTo(0, 0);
  }
  shownItem = current;
  questions.forEach((question, index) => {
    question.classList.toggle("next", index === values[current].indexOf(""));
    for (const button of question.querySelectorAll(".scale button")) {
      button.setAttribute("aria-pressed", button.value === values[current][index]);
    }
  });
}

function answer(button) {
  const question = questions.indexOf(button.closest("fieldset"));
  answers.push([standing().current, question, button.value]);
  remember(answersKey(), answers);
  show(`Last answer: ${button.dataset.label}`);
}

function undo() {
  if (!answers.pop()) return;
  remember(answersKey(), answers);
  show("The last answer was taken back.");
}

function resume(name) {
  person = name;
  answers = person ? recall(answersKey(), []) : [];
  show();
}

function become(name) {
  remember("person", name);
  resume(name);
}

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
  const download = `${page.stem}-${person.replace(/[^\p{L}\p{N}]+/gu, "-")}${unfinished}.csv`;
  Object.assign(document.createElement("a"), { href, download }).click();
  isUnsaved = false;
  show(`Look for ${download} among your downloads.`);
}

byId("start").addEventListener("submit", (event) => {
  event.preventDefault();
  become(byId("name").value.trim());
});
byId("switch").addEventListener("click", () => {
  become("");
  byId("name").select();
});
byId("undo").addEventListener("click", undo);
for (const button of document.querySelectorAll("[data-save]")) button.addEventListener("click", save);
for (const button of document.querySelectorAll(".choices button")) {
  button.addEventListener("click", () => answer(button));
}

addEventListener("keydown", (event) => {
  // A key that is held down would answer questions unseen.
  if (!person || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const key = event.key.toUpperCase();
  const choices = byId("work").hidden ? [] : [...document.querySelectorAll(".next button")];
  const chosen = choices.find((button) => button.value === key);
  if (chosen) answer(chosen);
  else if (key === "U" || key === "BACKSPACE") undo();
  else return;
  event.preventDefault();
});
// The same page in a second tab must not write over this one's answers with older ones.
addEventListener("storage", () => resume(person));
addEventListener("beforeunload", (event) => {
  if (isUnsaved) event.preventDefault();
});

resume(recall("person", ""));

"use strict";

function toggleNames() {
  const hide = document.body.dataset.names !== "hidden";
  document.cookie = `hdteach-names=${hide ? "hidden" : "shown"}; path=/; samesite=lax`;
  // The same answer, even if it was reached as the first that waits.
  go(document.querySelector("#here")?.href ?? location.href);
}

const form = document.querySelector("#marking");
const state = document.querySelector("#state");
const given = () => JSON.stringify([form.mark.value.trim(), form.comment.value.trim()]);
let saved = form && given();
let saving = Promise.resolve(true);
let timer;

function say(words, isProblem = false) {
  state.textContent = words;
  state.className = isProblem ? "problem" : "";
}

// A mark that was given to an earlier answer is confirmed by sending it again.
async function send(confirms) {
  const now = given();
  if (now === saved && !(confirms && form.dataset.stale)) return true;
  try {
    const body = new URLSearchParams(new FormData(form));
    const response = await fetch("/answer", { method: "POST", body, keepalive: true });
    const reply = await response.json();
    if (response.ok) {
      form.replaces.value = reply.replaces;
      saved = now;
      delete form.dataset.stale;
    }
    say(reply.problem || "Saved.", Boolean(reply.problem));
    return !reply.problem;
  } catch {
    say("Not saved. Is hdteach mark still running?", true);
    return false;
  }
}

// One at a time, since each entry names the one before it.
function save(confirms = false) {
  clearTimeout(timer);
  saving = saving.then(() => !form || send(confirms));
  return saving;
}

function lock(isLocked) {
  if (form) form.mark.readOnly = form.comment.readOnly = isLocked;
}

async function go(address, confirms = false) {
  // Keys that are meant for the next answer must not change this one's mark.
  lock(true);
  if (await save(confirms)) location.href = address;
  else lock(false);
}

function changed() {
  say("");
  clearTimeout(timer);
  timer = setTimeout(save, 1000);
}

const offers = [...document.querySelectorAll("#offers button")];
let offered = -1;

function offer(index) {
  offered = index;
  offers.forEach((one, place) => one.setAttribute("aria-pressed", place === index));
  offers[index].scrollIntoView({ block: "nearest" });
  form.mark.value = offers[index].dataset.mark;
  form.comment.value = offers[index].dataset.comment;
  form.mark.focus();
  form.mark.select();
  changed();
}

const follow = (id) => () => go(document.getElementById(id).href);
const shortcuts = {
  n: follow("next"),
  p: follow("previous"),
  c: () => form.comment.focus(),
  h: toggleNames,
  ArrowDown: () => offers.length && offer((offered + 1) % offers.length),
  ArrowUp: () => offers.length && offer((offered < 1 ? offers.length : offered) - 1),
};

document.querySelector("#names").addEventListener("click", toggleNames);

if (form) {
  // A question that the marker has folded away stays so for the whole pile.
  const question = document.querySelector(".question");
  if (question) {
    question.open = sessionStorage.getItem("folded") !== form.task.value;
    question.addEventListener("toggle", () =>
      sessionStorage.setItem("folded", question.open ? "" : form.task.value),
    );
  }
  form.mark.focus({ preventScroll: true });
  form.mark.select();
  form.addEventListener("input", changed);
  form.addEventListener("change", () => save());
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    go(form.dataset.after, true);
  });
  offers.forEach((one, index) => one.addEventListener("click", () => offer(index)));

  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[href^='/']");
    if (link && given() !== saved) {
      event.preventDefault();
      go(link.href);
    }
  });
  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    if (form.mark.readOnly) return;
    const isWriting = event.target === form.comment;
    const isPressing = event.target.matches("a, button, summary");
    if (event.key === "Enter" && !event.shiftKey && !isPressing) {
      event.preventDefault();
      if (!event.repeat) form.requestSubmit();
    } else if (event.key === "Escape") {
      form.mark.focus();
    } else if (!isWriting && Object.hasOwn(shortcuts, event.key)) {
      event.preventDefault();
      shortcuts[event.key]();
    }
  });
  addEventListener("pageshow", () => lock(false));
  addEventListener("beforeunload", (event) => {
    if (given() !== saved) {
      save();
      event.preventDefault();
    }
  });
}

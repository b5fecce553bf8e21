// Telling the reader what happened: a notice for everyone, an announcement for screen readers.

import { h } from "./dom.js";
import { hasText, language, t } from "./language.js";

const NOTICE_MS = 5000;

function add(list, text, most) {
  const line = Object.assign(document.createElement("p"), { textContent: text });
  list.append(line);
  while (list.children.length > most) list.firstChild.remove();
  return line;
}

export function announce(text) {
  add(document.getElementById("announcements"), text, 30);
}

export function notify(text) {
  const notices = document.getElementById("notices");
  if (notices.lastChild?.textContent === text) return;
  const line = add(notices, text, 2);
  setTimeout(() => line.remove(), NOTICE_MS);
}

/** Our own words for a refusal. The service's are English, so they serve only an English page. */
export function explain(problem) {
  if (!problem.code) throw problem;
  const { code, errors, message } = problem;
  const keys = [...errors.map(({ field }) => `invalid.${field}`), `error.${code}`];
  const known = keys.find(hasText);
  if (known) return t(known);
  return language === "en" ? message : t("error.other", { code });
}

/** What went wrong, and a button that tries it again. */
export const failure = (problem, retry) =>
  h(
    "div.failure",
    { role: "alert" },
    h("p", explain(problem)),
    h("button", { onclick: retry }, t("retry")),
  );

export const complain = (problem) => notify(explain(problem));

/** Browsers keep the clipboard from pages that are not on HTTPS, so this may only show the link. */
export async function copyLink(link) {
  try {
    await navigator.clipboard.writeText(link);
    notify(t("link.copied"));
  } catch {
    window.prompt(t("link.copy_by_hand"), link);
  }
}

// Telling the reader what happened: a notice for everyone, an announcement for screen readers.

import { hasText, t } from "./language.js";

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

/** Our own words for a refusal that we know, and otherwise the service's. */
export function explain(problem) {
  if (!problem.code) throw problem;
  return hasText(`error.${problem.code}`) ? t(`error.${problem.code}`) : problem.message;
}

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

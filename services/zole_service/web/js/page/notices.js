// Telling the reader what happened: a notice for everyone, an announcement for screen readers.

import { playLink } from "./address.js";
import { alertInDialog, closeDialog, openDialog } from "./app.js";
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
  const { code, errors, message, body } = problem;
  if (body.missing) return t("shortfall.sum", body);
  if (errors[0]?.least) return t("fault.least", { n: errors[0].least });
  const keys = [...errors.map(({ field }) => `invalid.${field}`), `error.${code}`];
  const known = keys.find(hasText);
  if (known) return t(known, body);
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

export function complain(problem) {
  if (!problem.code) throw problem;
  const isShort = problem.code === "insufficient_chips";
  if (alertInDialog(() => [explain(problem), isShort && ` ${t("wallet.no_cashier")}`])) return;
  if (isShort) showShortfall(problem);
  else notify(explain(problem));
}

function showShortfall(problem) {
  openDialog(
    () => t("shortfall.title"),
    () => [
      h("p", explain(problem)),
      h("p", t("wallet.no_cashier"), " ", t("shortfall.or_less")),
      h(
        "div.buttons",
        h("a.button.primary", { href: playLink({ wallet: "me" }) }, t("shortfall.wallet")),
        h("button", { onclick: closeDialog }, t("shortfall.back")),
      ),
    ],
  );
}

export async function copyLink(link) {
  try {
    await navigator.clipboard.writeText(link);
  } catch {
    if (!copyBySelecting(link)) return void window.prompt(t("link.copy_by_hand"), link);
  }
  notify(t("link.copied"));
}

/** Browsers keep `navigator.clipboard` from a page without HTTPS, but still copy what is selected. */
function copyBySelecting(value) {
  const focused = document.activeElement;
  const input = Object.assign(document.createElement("textarea"), { value, readOnly: true });
  input.className = "unseen";
  (document.querySelector("dialog[open]") ?? document.body).append(input);
  input.focus({ preventScroll: true });
  input.select();
  const isCopied = document.execCommand("copy");
  input.remove();
  focused.focus({ preventScroll: true });
  return isCopied;
}

// The page's words, in Latvian or English. A text that depends on `n` has a form for each plural.

import { lasting } from "./storage.js";

export const LANGUAGES = { lv: "Latviešu", en: "English" };

const texts = {};
await Promise.all(
  Object.keys(LANGUAGES).map(async (code) => {
    texts[code] = await (await fetch(new URL(`../../texts/${code}.json`, import.meta.url))).json();
  }),
);

export let language = [lasting.get("language"), ...navigator.languages, "en"]
  .map((tag) => String(tag).slice(0, 2))
  .find((code) => code in LANGUAGES);
document.documentElement.lang = language;

export function setLanguage(code) {
  language = document.documentElement.lang = code;
  lasting.set("language", code);
}

export const hasText = (key) => Object.hasOwn(texts[language], key);

/** A value that is newer than this page has no text, and is shown as the service wrote it. */
export function t(key, values = {}) {
  let text = hasText(key) ? texts[language][key] : key.split(".").at(-1).replaceAll("_", " ");
  if (typeof text !== "string") {
    text = text[new Intl.PluralRules(language).select(values.n)] ?? text.other;
  }
  return text.replace(/\{(\w+)\}/g, (_, name) => values[name] ?? "");
}

export const signed = (n) => (n > 0 ? `+${n}` : n < 0 ? `−${-n}` : "0");

export const timeZone = () => Intl.DateTimeFormat().resolvedOptions().timeZone;

export const dateAndTime = (time, timeStyle = "short") =>
  new Date(time).toLocaleString(language, { dateStyle: "medium", timeStyle });

// What every screen has around it: the name, its own tools, the rules and the other language.

import { sanctionNotes } from "../people/sanctions.js";
import { playLink } from "./address.js";
import { redraw } from "./app.js";
import { h } from "./dom.js";
import { LANGUAGES, language, setLanguage, t } from "./language.js";
import { showRules } from "./rules.js";

export function frame(kind, tools, ...content) {
  const other = Object.keys(LANGUAGES).find((code) => code !== language);
  const translate = () => {
    setLanguage(other);
    redraw();
  };
  return [
    h(
      "header.bar",
      h("a.brand", { href: playLink() }, h("span.star"), "Zole"),
      h(
        "nav",
        tools,
        h("button.quiet", { key: "rules", onclick: showRules }, t("rules.title")),
        h(
          "button.quiet",
          { key: "language", lang: other, onclick: translate },
          other.toUpperCase(),
          h("span.unseen", LANGUAGES[other]),
        ),
      ),
    ),
    // A table has no room to spare, and says so in its prompt and its chat.
    /^(home|tournament)/.test(kind) && sanctionNotes(),
    h(`main.${kind}`, { tabindex: -1 }, content),
  ];
}

export const message = (text, ...more) =>
  frame("message", null, h("section.panel", h("h1", text), more));

export const homeButton = () => h("a.button", { href: playLink() }, t("to_lobby"));

// The first screen: a name, and every way into a game.

import { Devices } from "../account/recovery.js";
import { createTable, joinTable, quickMatch } from "../api/seating.js";
import { playLink, replayLink } from "../page/address.js";
import { h } from "../page/dom.js";
import { submitting } from "../page/fields.js";
import { frame } from "../page/frame.js";
import { t } from "../page/language.js";
import { placeLinks } from "../people/parts.js";
import { ownTournamentsPanel } from "../tournament/own.js";
import { queens } from "./invitation.js";
import { Lobby } from "./lobby.js";
import { nameField, underName } from "./name.js";
import { optionFields, rulesFrom } from "./options.js";

const FORM = "start";
const BOTS_AFTER_SECONDS = 30;

export function homeScreen() {
  const lobby = new Lobby();
  const devices = new Devices();
  const panels = () => [ownTournamentsPanel(), devices.offerPanel(), lobby.draw(FORM)];
  document.title = "Zole";
  return {
    draw: () => frame("home", null, hero(), placeLinks(), panels(), footer()),
    close: () => lobby.close(),
  };
}

/** `way` is the value of the button that was pressed: one of these three, or a table's id. */
function sitDown(form, way) {
  const seats = Number(form.seats);
  const rules = rulesFrom(form, way === "bots");
  const chat = "chat" in form ? "text" : "phrases";
  switch (way) {
    case "bots":
      return createTable({ seats, rules, private: true, bots: Array(seats - 1).fill(form.level) });
    case "friends":
      return createTable({ seats, rules, chat, private: !("listed" in form) });
    case "quick":
      return quickMatch({
        seats,
        rules,
        bots_after_seconds: BOTS_AFTER_SECONDS,
        bot_level: form.level,
      });
    default:
      return joinTable(way);
  }
}

const start = (form, way) =>
  underName(
    form.name,
    () => sitDown(form, way),
    ({ id }) => location.assign(playLink({ table: id })),
  );

function hero() {
  return h(
    "section.hero",
    h("div.welcome", queens(), h("h1", "Zole"), h("p", t("home.tagline"))),
    h(
      "form",
      { id: FORM, onsubmit: submitting(start) },
      nameField(),
      h("button.primary", { value: "bots" }, t("home.bots")),
      h(
        "div.buttons",
        h("button", { value: "friends" }, t("home.friends")),
        h("button", { value: "quick" }, t("home.quick")),
      ),
      optionFields(),
      h("a.button", { href: playLink({ tournaments: "all" }) }, t("tournament.all")),
    ),
  );
}

const footer = () =>
  h(
    "footer",
    h("a", { href: "docs" }, t("home.api")),
    h("a", { href: replayLink() }, t("operator.title")),
  );

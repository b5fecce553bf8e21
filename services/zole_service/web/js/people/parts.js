// What the wallet, the profiles and the leaderboard share: the links between them, and figures.

import { player } from "../api/player.js";
import { address, playLink } from "../page/address.js";
import { h } from "../page/dom.js";
import { language, t } from "../page/language.js";

export function placeLinks() {
  const here = address();
  const link = (name, value) =>
    h(
      "a.button",
      { href: playLink({ [name]: value }), "aria-current": here[name] === value ? "page" : null },
      t(`place.${name}`),
    );
  return h(
    "div.buttons.places",
    link("leaderboard", here.leaderboard ?? "all"),
    player() && [link("wallet", "me"), link("player", player().id)],
    link("account", "me"),
  );
}

export const personLink = ({ player: id, name }, props) =>
  h("a", { href: playLink({ player: id }), ...props }, h("bdi", name ?? t("seat.former")));

export const rounded = (rating) =>
  rating.toLocaleString(language, { minimumFractionDigits: 1, maximumFractionDigits: 1 });

/** Large numbers, by the keys of their labels. One that is null is left out. */
export const figures = (values) =>
  h(
    "dl.figures",
    Object.entries(values).map(
      ([label, value]) => value != null && h("div", h("dt", t(label)), h("dd", value)),
    ),
  );

// The ways to the account's screens from others: keeping a new player, and getting an old one back.

import { Fetched } from "../api/fetched.js";
import { call, player } from "../api/player.js";
import { address, tableLink } from "../page/address.js";
import { h } from "../page/dom.js";
import { t } from "../page/language.js";
import { thisTab } from "../page/storage.js";

export const fetchDevices = () => new Fetched(() => call("GET", "players/me/devices"));

/** Returns what draws the offer of a recovery code, to a player who has none. */
export function recoveryOffer() {
  const devices = player() && fetchDevices();
  return () =>
    devices?.data?.recovery_code_made_at === null &&
    h(
      "section.panel.offer",
      { key: "offer" },
      h("p", t("account.offer")),
      h("a.button", { href: tableLink({ account: "me" }) }, t("account.keep")),
    );
}

/** After signing in, the reader comes back to this address. */
export const signInLink = () =>
  h(
    "a.sign-in",
    { href: tableLink({ account: "sign_in" }), onclick: () => thisTab.set("return", address()) },
    t("sign_in.offer"),
  );

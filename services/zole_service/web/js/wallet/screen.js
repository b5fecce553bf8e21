// The reader's wallet: their balance, and each table and transfer that made it.

import { Devices, signInLink } from "../account/recovery.js";
import { Fetched } from "../api/fetched.js";
import { call, player } from "../api/player.js";
import { amount } from "../felt/explanation.js";
import { playLink } from "../page/address.js";
import { h } from "../page/dom.js";
import { frame, homeButton, message } from "../page/frame.js";
import { dateAndTime, signed, t } from "../page/language.js";
import { PagedList } from "../page/paged-list.js";
import { onNotices } from "../people/inbox.js";
import { figures, placeLinks } from "../people/parts.js";
import { OwnLimits } from "./limits.js";

export const fetchBalance = () => new Fetched(() => call("GET", "players/me/balance"));

const chips = (n) => (n < 0 ? signed(n) : String(n));

export const balanceFigures = (balance) =>
  figures({
    "wallet.balance": chips(balance.chips),
    "wallet.held": chips(balance.held),
    "wallet.available": chips(balance.available),
    "wallet.credit": balance.credit_limit || null,
  });

export function walletScreen() {
  if (!player()) return { draw: () => message(t("wallet.nobody"), homeButton(), signInLink()) };
  const balance = fetchBalance();
  const devices = new Devices();
  const fetchLedger = () =>
    new PagedList("lines", (after) => call("GET", "players/me/ledger", { query: { after } }));
  const limits = new OwnLimits();
  let ledger = fetchLedger();
  const refresh = () => {
    ledger = fetchLedger();
    balance.load();
    limits.load();
  };
  return {
    draw: () =>
      frame(
        "home.place",
        null,
        placeLinks(),
        devices.offerPanel(),
        h(
          "section.panel",
          h("h1", t("place.wallet")),
          balance.draw(balanceFigures),
          h("p.soft", t("wallet.no_cashier")),
        ),
        limits.panel(),
        h("section.panel", h("h2", t("wallet.statement")), ledger.draw(row, t("wallet.empty"))),
      ),
    close: onNotices(refresh),
  };
}

function row({ kind, at, chips: moved, table, points, stake, final }) {
  const title = t(`ledger.${kind}`);
  const about = [
    dateAndTime(at),
    points !== null && t("wallet.sum", { points: signed(points), stake }),
    !final && t("status.playing"),
  ];
  return h(
    "li",
    h(
      "div",
      table ? h("a", { href: playLink({ table }) }, title) : h("b", title),
      h("p.soft", about.filter(Boolean).join(" · ")),
    ),
    amount(moved),
  );
}

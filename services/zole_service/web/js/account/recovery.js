// The recovery code: offering one, making one, and the link to sign in with it.
//
// A new code is shown in a dialog, so that a player can make one without leaving their table.

import { Fetched } from "../api/fetched.js";
import { call, player } from "../api/player.js";
import { address, playLink } from "../page/address.js";
import { confirmThen, openDialog } from "../page/app.js";
import { h } from "../page/dom.js";
import { saveFile } from "../page/files.js";
import { t } from "../page/language.js";
import { thisTab } from "../page/storage.js";

/** The reader's devices, and whether they have a recovery code. */
export class Devices extends Fetched {
  constructor() {
    super(async () => player() && call("GET", "players/me/devices"));
  }

  get #lacksCode() {
    return Boolean(player()) && this.data?.recovery_code_made_at === null;
  }

  offerPanel() {
    return (
      this.#lacksCode &&
      h("section.panel.offer", { key: "offer" }, h("p", t("first_code.text")), this.offerButton())
    );
  }

  offerButton(kind) {
    const props = { key: "offer", class: kind, onclick: () => this.askForCode() };
    return this.#lacksCode && h("button", props, t("account.keep"));
  }

  /** A new code ends the old one, which another device may have made since this screen opened. */
  askForCode() {
    const question = () => (this.#lacksCode ? "first_code" : "new_code");
    this.load();
    confirmThen(
      question(),
      () => this.#makeCode(),
      () => t(`${question()}.text`),
    );
  }

  #makeCode() {
    const made = new Fetched(() => call("POST", "players/me/recovery-code").finally(() => this.load()));
    openDialog(
      () => t("account.code"),
      () => made.draw(shownCode),
    );
  }
}

function shownCode({ code }) {
  const save = () => {
    const values = { name: player().name, code, url: playLink({ account: "sign_in" }) };
    saveFile("zole-recovery.txt", new Blob([t("account.code.file", values)]));
  };
  return [
    h("p.code", { translate: "no" }, code),
    h("p", t("account.code.shown")),
    h("div.buttons", h("button", { onclick: save }, t("account.code.save"))),
  ];
}

/** After signing in, the reader comes back to this address. */
export const signInLink = () =>
  h(
    "a.sign-in",
    { href: playLink({ account: "sign_in" }), onclick: () => thisTab.set("return", address()) },
    t("sign_in.offer"),
  );

// The reader's account: their recovery code, a link for another device, and their devices.

import { call, player, shutOthersOut, signOut } from "../api/player.js";
import { isolated } from "../felt/names.js";
import { nameField, underName } from "../home/name.js";
import { playLink } from "../page/address.js";
import { confirmThen, redraw, reopen } from "../page/app.js";
import { h } from "../page/dom.js";
import { linkField, submitting } from "../page/fields.js";
import { frame } from "../page/frame.js";
import { dateAndTime, t } from "../page/language.js";
import { complain, copyLink } from "../page/notices.js";
import { qrCode } from "../page/qr.js";
import { placeLinks } from "../people/parts.js";
import { Devices, signInLink } from "./recovery.js";

const LINK = "players/me/device-link";
const LINK_MS = 600_000;
const WATCH_EVERY_MS = 3000;

export const accountScreen = () => (player() ? new Account() : { draw: drawForNewcomer });

const drawForNewcomer = () =>
  frame(
    "home.place",
    null,
    placeLinks(),
    h(
      "section.panel",
      h("h1", t("place.account")),
      h("p", t("account.nobody")),
      h(
        "form",
        { onsubmit: submitting(({ name }) => underName(name, () => null, reopen)) },
        nameField(),
        h("button.primary", t("account.create")),
      ),
    ),
  );

/** The link is kept only while this screen is open. */
class Account {
  #devices = new Devices();
  #link = null;
  #isBusy = false;
  #timer = setInterval(() => this.#watchLink(), WATCH_EVERY_MS);

  close() {
    clearInterval(this.#timer);
  }

  draw() {
    if (!player()) return drawForNewcomer();
    return frame(
      "home.place.account",
      null,
      placeLinks(),
      h("h1", h("bdi", player().name)),
      this.#devices.draw((data) => [
        h("section.panel", h("h2", t("account.code")), this.#recovery(data)),
        h("section.panel", h("h2", t("account.link")), this.#otherDevice()),
        h("section.panel", h("h2", t("account.devices")), this.#list(data)),
      ]),
    );
  }

  #recovery({ recovery_code_made_at: madeAt }) {
    const props = { class: !madeAt && "primary", onclick: () => this.#devices.askForCode() };
    return [
      h("p", madeAt ? t("account.code.made", { time: dateAndTime(madeAt) }) : t("first_code.text")),
      h("div.buttons", h("button", props, t(madeAt ? "new_code.yes" : "first_code.yes"))),
    ];
  }

  #otherDevice() {
    const make = () =>
      this.#change(async () => {
        const { code } = await call("POST", LINK);
        const known = this.#devices.data.devices.map(({ id }) => id);
        this.#link = { url: playLink({ sign_in: code }), known, until: Date.now() + LINK_MS };
      });
    if (!this.#link) {
      return [
        h("p", t("account.link.about")),
        h("div.buttons", h("button", { onclick: make }, t("account.link.make"))),
      ];
    }
    const { url } = this.#link;
    const revoke = () => this.#change(() => call("DELETE", LINK).then(() => (this.#link = null)));
    return [
      qrCode(url, t("account.link.qr")),
      h("p", t("account.link.shown")),
      linkField(t("account.link.own"), url),
      h(
        "div.buttons",
        h("button", { onclick: () => copyLink(url) }, t("link.copy")),
        h("button", { onclick: revoke }, t("account.link.revoke")),
      ),
    ];
  }

  /** A link that has been used, or has expired, leaves the screen. */
  async #watchLink() {
    const link = this.#link;
    if (!link || document.hidden) return;
    await this.#devices.load();
    const isUsed = this.#devices.data.devices.some(({ id }) => !link.known.includes(id));
    if (this.#link === link && (isUsed || Date.now() > link.until)) this.#link = null;
    redraw();
  }

  #list({ devices, recovery_code_made_at: madeAt }) {
    const shutOut = () => this.#change(() => shutOthersOut().then(reopen));
    const row = ({ id, name, method, signed_in_at: at, current }) => {
      const question = current ? "sign_out" : "end_device";
      const end = () =>
        this.#change(() =>
          current ? signOut(id).then(reopen) : call("DELETE", `players/me/devices/${id}`),
        );
      return h(
        "li",
        { key: id },
        h(
          "div",
          h("b", { id: `device-${id}` }, name ? isolated(name) : t("account.device")),
          " ",
          current && h("span.tag.gold", t("account.device.current")),
          h("p.soft", t(`account.method.${method}`, { time: dateAndTime(at) })),
        ),
        (devices.length > 1 || madeAt) &&
          h(
            "button",
            { onclick: () => confirmThen(question, end), "aria-describedby": `device-${id}` },
            t(`${question}.yes`),
          ),
      );
    };
    return [
      h("ul.rows", devices.map(row)),
      h(
        "div.buttons",
        h("button", { onclick: () => confirmThen("shut_out", shutOut) }, t("shut_out.yes")),
      ),
      signInLink(),
    ];
  }

  /** One at a time: of two links that were asked for at once, the one on show might be dead. */
  async #change(act) {
    if (this.#isBusy) return;
    this.#isBusy = true;
    await act().catch(complain);
    if (player()) await this.#devices.load();
    this.#isBusy = false;
    redraw();
  }
}

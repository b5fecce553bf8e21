// Signing this browser in as an existing player, with their recovery code or a link.

import { player, signInWithCode } from "../api/player.js";
import { isolated } from "../felt/names.js";
import { playLink } from "../page/address.js";
import { h } from "../page/dom.js";
import { field, submitting } from "../page/fields.js";
import { frame, homeButton } from "../page/frame.js";
import { t } from "../page/language.js";
import { explain, notify } from "../page/notices.js";
import { redraw } from "../page/app.js";
import { thisTab } from "../page/storage.js";

const BROWSERS = { Edg: "Edge", "Firefox|FxiOS": "Firefox", "Chrome|CriOS": "Chrome", Safari: "Safari" };
const SYSTEMS = ["iPhone", "iPad", "Android", "Windows", "Mac", "Linux"];

/** Such as "Firefox, Android". */
function deviceName() {
  const isNamed = (pattern) => navigator.userAgent.match(pattern);
  const browser = BROWSERS[Object.keys(BROWSERS).find(isNamed)];
  return [browser, SYSTEMS.find(isNamed)].filter(Boolean).join(", ") || undefined;
}

/** A link's code waits for a press, so that opening a stranger's link changes nothing. */
export function signInScreen(linked) {
  if (linked) history.replaceState(null, "", playLink({ account: "sign_in" }));
  let problem = null;
  const send = async ({ code }) => {
    try {
      await signInWithCode(linked ?? code.split("sign_in=").at(-1), deviceName());
    } catch (refusal) {
      problem = refusal;
      if (!refusal.isTransient) linked = null;
      return redraw();
    }
    notify(t("sign_in.done", { name: isolated(player().name) }));
    location.replace(playLink(thisTab.get("return") ?? {}));
    thisTab.set("return", null);
  };
  const input = h("input", {
    name: "code",
    required: true,
    autocomplete: "off",
    autocapitalize: "characters",
    spellcheck: "false",
  });
  return {
    draw: () =>
      frame(
        "home.place",
        null,
        h(
          "section.panel",
          h("h1", t("sign_in.title")),
          h("p", t(linked ? "sign_in.by_link" : "sign_in.by_code")),
          player() &&
            h(
              "p.loss",
              t("sign_in.replaces", { name: isolated(player().name) }),
              " ",
              h("a", { href: playLink({ account: "me" }) }, t("account.keep")),
            ),
          h(
            "form",
            { onsubmit: submitting(send) },
            !linked && field(t("account.code"), input),
            problem && h("p.loss", { role: "alert" }, explain(problem)),
            h("div.buttons", h("button.primary", t("sign_in.yes")), homeButton()),
          ),
        ),
      ),
  };
}

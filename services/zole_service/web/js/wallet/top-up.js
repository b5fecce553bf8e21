// A table's buy-in: what each seat has left of it, and bringing more.

import { call } from "../api/player.js";
import { tablePath } from "../api/requests.js";
import { nameOf, namesOf } from "../felt/names.js";
import { closeDialog, openDialog } from "../page/app.js";
import { h } from "../page/dom.js";
import { field, submitting } from "../page/fields.js";
import { t } from "../page/language.js";
import { paper } from "../page/paper.js";
import { countdown } from "../table/countdown.js";
import { balanceFigures, fetchBalance } from "./screen.js";

const ownShortfall = ({ top_up, you }) => top_up?.find(({ seat }) => seat === you)?.chips;

const canTopUp = ({ seats, you, status }) =>
  status === "playing" && you !== null && !seats[you].left;

export function chipsButton(scene, table) {
  const left = scene.seats[scene.you]?.chips;
  if (left == null || !canTopUp(scene)) return null;
  const props = { key: "chips", onclick: () => showChips(table) };
  return h("button.quiet", props, t("top_up.left", { n: left }));
}

export function topUpPrompt(scene) {
  if (ownShortfall(scene)) return t("top_up.yours");
  const short = scene.top_up.map(({ seat }) => seat);
  return t("top_up.theirs", { names: namesOf(scene, short) });
}

/** For the time between two deals in which the table waits for chips. */
export function topUpPanel(scene, table) {
  const lacks = ({ seat, chips }) => t("top_up.lacks", { name: nameOf(scene, seat), n: chips });
  return paper("top-up", {
    title: t("top_up.waiting"),
    body: [
      scene.top_up.map((shortfall) => h("p", lacks(shortfall))),
      h("p.soft", t("top_up.or_close"), " ", countdown(scene, table.feed.clock)),
    ],
    buttons:
      ownShortfall(scene) &&
      canTopUp(scene) &&
      h("button.primary", { onclick: () => showChips(table) }, t("top_up.yes")),
  });
}

function showChips(table) {
  const balance = fetchBalance();
  const { rules, seats, you } = table.scene;
  const usual = Math.max(rules.buy_in - seats[you].chips, ownShortfall(table.scene) ?? 0);
  async function send({ chips }) {
    const body = { chips: Number(chips) };
    table.feed.accept(await call("POST", `${tablePath(table.id)}/top-ups`, { body }));
    closeDialog();
  }
  const input = { name: "chips", type: "number", min: 1, required: true, value: usual > 0 ? usual : null };
  openDialog(
    () => t("top_up.title"),
    () =>
      table.scene && [
        balance.draw(balanceFigures),
        h(
          "form.beside",
          { onsubmit: submitting(send) },
          field(t("top_up.chips"), h("input", input)),
          h("button.primary", t("top_up.bring")),
        ),
        h("p.soft", t("top_up.text")),
        seatList(table.scene),
      ],
  );
}

const seatList = (scene) =>
  h(
    "ul.rows",
    scene.seats.map(({ seat, chips }) =>
      h("li", h("div", nameOf(scene, seat)), t("count.chips", { n: chips })),
    ),
  );

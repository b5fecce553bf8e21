// The sanctions that a player is under, and what an operator can do to their account.

import { isolated } from "../felt/names.js";
import { h } from "../page/dom.js";
import { choice, textField } from "../page/fields.js";
import { dateAndTime, t } from "../page/language.js";
import { actButton, reasonField } from "./intervention.js";

// For each sanction that an operator decides: the act that imposes it, and the one that lifts it.
const VERBS = {
  suspension: ["suspend", "reinstate"],
  mute: ["mute", "unmute"],
  freeze: ["freeze", "unfreeze"],
};
const MINUTES = { lifted: "", hour: "60", day: "1440", week: "10080" };

export const sanctionTags = (sanctions) =>
  sanctions.map(({ kind, reason, until }) => [
    h(
      "span.tag.red",
      t(`desk.sanction.${kind}`),
      until && ` ${t("desk.until", { time: dateAndTime(until) })}`,
    ),
    reason ? ` ${t(`reason.${reason}`)} · ` : " ",
  ]);

const sanctionFields = () => [
  reasonField(),
  choice(
    t("desk.how_long"),
    { name: "minutes" },
    Object.entries(MINUTES).map(([span, minutes]) => [minutes, t(`desk.for.${span}`)]),
  ),
];

const input = (label, name, props) => textField(t(label), name, { required: true, ...props });

/** A repeat moves nothing and gets the first answer, so this tells when the chips were booked. */
const tellDeposit = ({ chips, reference, at, balance }) =>
  t("desk.deposited", {
    chips,
    balance,
    reference: isolated(reference),
    time: dateAndTime(at, "medium"),
  });

export function playerActs({ id, name, sanctions }, done) {
  const act = (verb, options) =>
    actButton(verb, {
      path: `players/${id}/${verb}`,
      values: { name: isolated(name) },
      done,
      ...options,
    });
  return h(
    "div.buttons",
    Object.entries(VERBS).map(([kind, [impose, lift]]) =>
      sanctions.some((each) => each.kind === kind)
        ? act(lift)
        : act(impose, { fields: sanctionFields }),
    ),
    act("rename", { fields: () => [input("desk.new_name", "name"), reasonField()] }),
    act("deposit", {
      path: `players/${id}/deposits`,
      fields: () => [
        input("desk.chips", "chips", { type: "number", min: 1 }),
        input("desk.reference", "reference", { maxlength: 100 }),
      ],
      hasNote: false,
      outcome: tellDeposit,
    }),
  );
}

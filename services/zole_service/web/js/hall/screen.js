// A hall's screens: the secretary's for its staff, the phone page for everyone else, and prints.

import { message } from "../page/frame.js";
import { t } from "../page/language.js";
import { Hall } from "./hall.js";
import { PhonePage } from "./phone.js";
import { Print } from "./print.js";
import { SecretaryPage } from "./secretary.js";

export function hallScreen(tournament, place, { room, devices }) {
  const hall = new Hall(tournament);
  const [secretary, phone] = [new SecretaryPage(hall, devices), new PhonePage(hall)];
  const print = place.print && new Print(hall, place);
  return {
    draw() {
      hall.keepUp();
      if (room) return room.draw(tournament);
      if (!hall.isLoaded) return message(t("loading"));
      if (print) return print.draw();
      return (hall.view.role ? secretary : phone).draw();
    },
    close: () => hall.close(),
  };
}

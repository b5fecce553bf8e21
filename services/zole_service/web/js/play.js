// The page at `/`.

import { invitationScreen } from "./home/invitation.js";
import { homeScreen } from "./home/screen.js";
import { start } from "./page/app.js";
import { tableScreen } from "./table/screen.js";

start(({ table, invite }) => {
  if (!table) return homeScreen();
  return invite ? invitationScreen(table, invite) : tableScreen(table);
});

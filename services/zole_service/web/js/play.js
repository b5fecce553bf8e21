// The page at `/`.

import { invitationScreen } from "./home/invitation.js";
import { homeScreen } from "./home/screen.js";
import { start } from "./page/app.js";
import { tableScreen } from "./table/screen.js";
import { tournamentsScreen } from "./tournament/list.js";
import { tournamentScreen } from "./tournament/screen.js";

start((place) => {
  const { table, invite } = place;
  if (place.tournament) return tournamentScreen(place);
  if (place.tournaments) return tournamentsScreen();
  if (!table) return homeScreen();
  return invite ? invitationScreen(table, invite) : tableScreen(table);
});

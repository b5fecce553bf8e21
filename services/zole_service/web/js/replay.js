// The page at `/replay`.

import { deskScreen } from "./desk/screen.js";
import { start } from "./page/app.js";
import { followNotices } from "./people/inbox.js";
import { replayScreen } from "./replay/screen.js";
import { followOwnTournaments, tournamentBanners } from "./tournament/own.js";

start((place) => {
  followOwnTournaments();
  followNotices();
  return place.table ? replayScreen(place) : deskScreen(place);
}, tournamentBanners);

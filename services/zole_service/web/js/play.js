// The page at `/`.

import { invitationScreen } from "./home/invitation.js";
import { homeScreen } from "./home/screen.js";
import { start } from "./page/app.js";
import { followNotices } from "./people/inbox.js";
import { leaderboardScreen } from "./people/leaderboard.js";
import { profileScreen } from "./people/profile.js";
import { tableScreen } from "./table/screen.js";
import { tournamentsScreen } from "./tournament/list.js";
import { tournamentScreen } from "./tournament/screen.js";
import { walletScreen } from "./wallet/screen.js";

start((place) => {
  const { table, invite, invited } = place;
  followNotices();
  if (place.tournament) return tournamentScreen(place);
  if (place.tournaments) return tournamentsScreen();
  if (place.wallet) return walletScreen();
  if (place.player) return profileScreen(place.player);
  if (place.leaderboard) return leaderboardScreen(place.leaderboard);
  if (!table) return homeScreen();
  return invite || invited ? invitationScreen(table, invite) : tableScreen(table);
});

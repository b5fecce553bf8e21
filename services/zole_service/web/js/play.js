// The page at `/`.

import { accountScreen } from "./account/screen.js";
import { signInScreen } from "./account/sign-in.js";
import { newHallScreen } from "./hall/creation.js";
import { seasonScreen } from "./hall/season.js";
import { invitationScreen } from "./home/invitation.js";
import { homeScreen } from "./home/screen.js";
import { start } from "./page/app.js";
import { followNotices } from "./people/inbox.js";
import { leaderboardScreen } from "./people/leaderboard.js";
import { profileScreen } from "./people/profile.js";
import { tableScreen } from "./table/screen.js";
import { tournamentsScreen } from "./tournament/list.js";
import { followOwnTournaments, tournamentBanners } from "./tournament/own.js";
import { tournamentScreen } from "./tournament/screen.js";
import { walletScreen } from "./wallet/screen.js";

start((place) => {
  const { table, invite, invited } = place;
  followOwnTournaments();
  followNotices();
  if (place.sign_in || place.account === "sign_in") return signInScreen(place.sign_in);
  if (place.account) return accountScreen();
  if (place.tournament) return tournamentScreen(place);
  if (place.tournaments) return tournamentsScreen();
  if (place.halls) return newHallScreen();
  if (place.season) return seasonScreen(place.season);
  if (place.wallet) return walletScreen();
  if (place.player) return profileScreen(place.player);
  if (place.leaderboard) return leaderboardScreen(place.leaderboard);
  if (!table) return homeScreen();
  return invite || invited ? invitationScreen(table, invite) : tableScreen(table);
}, tournamentBanners);

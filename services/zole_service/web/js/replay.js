// The page at `/replay`.

import { start } from "./page/app.js";
import { replayScreen } from "./replay/screen.js";
import { searchScreen } from "./replay/search.js";

start((place) => (place.table ? replayScreen(place) : searchScreen(place)));

// What the house offers: its stakes, its limits and its rake.

import { Fetched } from "./fetched.js";
import { request } from "./requests.js";

let fetched = null;
addEventListener("hashchange", () => fetched?.load());

/** Empty until the answer has come. A form then offers everything, and the service may refuse. */
export const house = () => (fetched ??= new Fetched(() => request("GET", "house"))).data ?? {};

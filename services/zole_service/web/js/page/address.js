// Where the reader is. All of it is in the URL's fragment, which browsers never send to a server.

export const address = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

function link(page, place) {
  const given = Object.entries(place).filter(([, value]) => value != null && value !== "");
  return new URL(`${page}#${new URLSearchParams(given)}`, location.href).href;
}

export const playLink = (place = {}) => link("./", place);
export const replayLink = (place = {}) => link("./replay", place);

// Browser storage that may be switched off or full. The page then remembers until it is closed.

function shelf(area) {
  const unsaved = new Map();
  return {
    get(name) {
      try {
        return unsaved.has(name) ? unsaved.get(name) : JSON.parse(window[area][`zole.${name}`]);
      } catch {
        return null;
      }
    },
    set(name, value) {
      try {
        if (value === null) window[area].removeItem(`zole.${name}`);
        else window[area].setItem(`zole.${name}`, JSON.stringify(value));
      } catch {
        unsaved.set(name, value);
      }
    },
  };
}

export const lasting = shelf("localStorage");
export const thisTab = shelf("sessionStorage");

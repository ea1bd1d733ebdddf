// The browser's storage, which may be full, forbidden, or hold what another program left at this address.

class Store {
  constructor(name) {
    this.name = name;
  }

  attempt(use, otherwise) {
    try {
      return use(window[this.name]);
    } catch {
      return otherwise;
    }
  }

  keys() {
    return this.attempt((storage) => Object.keys(storage), []);
  }

  get(key) {
    return this.attempt((storage) => JSON.parse(storage.getItem(key)), null);
  }

  // set reports whether the value was stored.
  set(key, value) {
    return this.attempt((storage) => (storage.setItem(key, JSON.stringify(value)), true), false);
  }

  remove(key) {
    this.attempt((storage) => storage.removeItem(key));
  }
}

export const browserStore = new Store("localStorage");
export const tabStore = new Store("sessionStorage");

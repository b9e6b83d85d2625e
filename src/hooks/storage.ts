type Area = 'localStorage' | 'sessionStorage';

/** One stored text. Where storage is blocked or full, it lasts as long as the page. */
export function storedValue(area: Area, key: string) {
  let unsaved: string | null = null;
  return {
    get(): string | null {
      try {
        return unsaved ?? window[area].getItem(key);
      } catch {
        return null;
      }
    },
    set(value: string): void {
      try {
        window[area].setItem(key, value);
      } catch {
        unsaved = value;
      }
    },
    remove(): void {
      unsaved = null;
      try {
        window[area].removeItem(key);
      } catch {
        // Blocked storage holds nothing to remove.
      }
    },
  };
}

const inKeyOrder = (_key: string, value: unknown): unknown =>
  typeof value === 'object' && value !== null && !Array.isArray(value)
    ? Object.fromEntries(Object.entries(value).toSorted(([a], [b]) => (a < b ? -1 : 1)))
    : value;

/** Whether two values would be stored alike. */
export const sameData = (a: unknown, b: unknown): boolean =>
  a === b || JSON.stringify(a, inKeyOrder) === JSON.stringify(b, inKeyOrder);

// The short way to write the tables of processors and features.
const words = (text: string): string[] => text.split(/\s+/).filter(Boolean);

/** Gives each word of a key the words of its value. */
export const wordTable = (rows: Readonly<Record<string, string>>): Record<string, readonly string[]> =>
  Object.fromEntries(
    Object.entries(rows).flatMap(([names, list]) => {
      const listed = words(list);
      return words(names).map((name) => [name, listed]);
    }),
  );

/** Each edited item with what takes its place, which is nothing if it is deleted. */
export type Replacements<T> = Map<T, T[]>;

/** A copy of the list with the replacements made, or the list itself if it holds none of the edited items. */
export function replaced<T>(items: T[], replacements: Replacements<T>): T[] {
  let list = items;
  for (const [item, next] of replacements) {
    const at = list.indexOf(item);
    if (at >= 0) list = list.toSpliced(at, 1, ...next);
  }
  return list;
}

/**
 * `{ ...base, ...fields }`, for objects that are many. Node.js 20 gives each result of a leading spread that gains a key
 * a shape of its own, which slows all code that reads it.
 */
export function withFields<Base extends object, const Fields extends object>(
  base: Base,
  fields: Fields,
): Omit<Base, keyof Fields> & Fields {
  return { __proto__: Object.prototype, ...base, ...fields };
}

/** The value with the most weight. Of equals, the one that came first. */
export function commonest<Item, Value>(
  items: Item[],
  valueOf: (item: Item) => Value,
  weightOf: (item: Item) => number = () => 1,
): Value {
  const weights = new Map<Value, number>();
  for (const item of items) {
    const value = valueOf(item);
    weights.set(value, (weights.get(value) ?? 0) + weightOf(item));
  }
  return [...weights].reduce((best, each) => (each[1] > best[1] ? each : best))[0];
}

/** Lists of items with at least `size` entries, but for the last. */
export async function* inBatches<Item>(
  items: AsyncIterable<Item>,
  size: number,
  entriesOf: (item: Item) => number,
): AsyncGenerator<Item[], void> {
  const batch: Item[] = [];
  let filled = 0;
  for await (const item of items) {
    batch.push(item);
    filled += entriesOf(item);
    if (filled < size) continue;
    yield batch.splice(0);
    filled = 0;
  }
  if (batch.length > 0) yield batch;
}

/** One cycle of a directed graph, with its first name repeated at the end. */
export function findCycle(edges: ReadonlyMap<string, readonly string[]>): string[] | undefined {
  const finished = new Set<string>();
  // The search keeps its own stack, because a long chain would overflow the call stack.
  const path = new Map<string, string[]>();
  const stack: string[] = [];
  const enter = (name: string): void => {
    path.set(name, (edges.get(name) ?? []).toReversed());
    stack.push(name);
  };
  for (const root of edges.keys()) {
    if (!finished.has(root)) enter(root);
    while (stack.length > 0) {
      const name = stack.at(-1)!;
      const next = path.get(name)!.pop();
      if (next === undefined) {
        finished.add(name);
        path.delete(name);
        stack.pop();
      } else if (path.has(next)) return [...stack.slice(stack.indexOf(next)), next];
      else if (!finished.has(next)) enter(next);
    }
  }
  return undefined;
}
